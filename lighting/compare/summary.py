"""A comparison's outcome as a short table."""

from lighting.compare.check import Result

_HEADINGS = ("lesson", "frames", "calls", "state", "off edges", "pixels off", "verdict")


def as_text(results: list[Result]) -> str:
    table = [_HEADINGS, *map(_row, results)]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in table]
    lines += [
        "",
        "off edges: the largest difference away from edges (1/255 is allowed)",
        "pixels off: the most pixels beyond 1/255 in any frame (0.05% is allowed)",
    ]
    for result in results:
        for remark in filter(None, (result.cause, *result.notes)):
            lines += ["", f"{result.lesson_name}: {remark}"]
    return "\n".join(lines)


def _row(result: Result) -> tuple[str, ...]:
    frames = result.frames
    rows = [row for frame_rows in result.frame_rows for row in frame_rows]
    calls = "differ" if any(row.mark == "differs" for row in rows) else "same" if rows else "-"
    state = "differs" if any(checked.causes for checked in frames) else "same"
    return (
        result.lesson_name,
        f"{sum(checked.matches for checked in frames)}/{len(frames)}",
        calls,
        "other names" if frames[0].absent_names else state,
        f"{max(checked.pixels.worst_off_edges for checked in frames)}/255",
        f"{max(checked.pixels.share_off for checked in frames):.3%}",
        "match" if result.matches else "DIFFERENT",
    )
