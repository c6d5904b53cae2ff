"""A comparison's outcome as a short table, and then each cause."""

from lighting.tools.compare.comparison import Comparison

_HEADINGS = ("lesson", "frames", "calls", "state", "off edges", "pixels off", "verdict")


def as_text(results: list[Comparison]) -> str:
    table = [_HEADINGS, *map(_row, results)]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in table]
    lines += [
        "",
        "off edges: the largest difference away from edges (1/255 is allowed)",
        "pixels off: the most pixels beyond 1/255 in any frame (0.05% is allowed)",
    ]
    for result in results:
        if found := remarks(result):
            lines += ["", *(f"{result.name}: {remark}" for remark in found)]
        for cause in result.causes:
            lines += ["", cause.as_text()]
    return "\n".join(lines)


def remarks(result: Comparison) -> list[str]:
    is_unexplained = result.failed and not (result.causes or result.differences)
    return [
        *(
            [f"{result.seen}{'; we cannot say why' * bool(is_unexplained)}"]
            if result.failed
            else []
        ),
        *result.differences,
        *([result.unchecked] if result.unchecked and not result.causes else []),
        *(f"{name} is edited" for name in result.edits),
        *result.notes,
    ]


def _row(result: Comparison) -> tuple[str, ...]:
    differences = [pair.difference for pair in result.pairs]
    state = "differs" if result.causes or result.differences else "-" if result.failed else "same"
    return (
        result.name,
        f"{len(result.pairs) - len(result.failed)}/{len(result.pairs)}",
        result.calls,
        state,
        f"{max(one.worst_off_edges for one in differences)}/255",
        f"{max(one.share_off for one in differences):.3%}",
        result.word,
    )
