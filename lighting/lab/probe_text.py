"""A probe's findings in words, for the panel and the terminal alike."""

from collections.abc import Iterable

from lighting.lab.probe import Probe

_VERDICTS = {
    "agrees": "The drawn colour is the predicted one.",
    "edge": "An edge crosses this pixel, so it can take colour from either side.",
    "differs": "The drawn colour differs: the shader does not do the article's sum here.",
    "undefined": "A vector has length zero here, and GL does not define its direction.",
}


def rows(probe: Probe) -> list[tuple[str, str]]:
    """Labels and values, in the order of the sum."""
    table = [
        ("pixel", f"{probe.pixel[0]}, {probe.pixel[1]}" + ("" if probe.hit else " (background)"))
    ]
    if probe.hit:
        table += [
            ("position", _numbers(probe.position)),
            ("normal", _numbers(probe.normal)),
            ("vs surface", f"{probe.surface_angle:6.1f} degrees"),
            ("to light", _numbers(probe.to_light)),
            ("dot", f"{probe.dot:6.3f} = cos {probe.angle:.1f} degrees"),
        ]
        for number, corner in enumerate(probe.corners, 1):
            table += [
                (f"corner {number}", _numbers(corner.position)),
                ("", f"dot {corner.dot:6.3f}, weight {abs(corner.weight):.3f}"),
            ]
        table += [("ambient", _numbers(probe.ambient)), ("+ diffuse", _numbers(probe.diffuse))]
    return [*table, ("predicted", _bytes(probe.predicted)), ("drawn", _bytes(probe.drawn))]


def conclusion(probe: Probe) -> str:
    per_vertex = "Diffuse light is the corners' blend, by weight. " if probe.corners else ""
    return per_vertex + _VERDICTS[probe.verdict]


def as_text(probe: Probe) -> str:
    return "\n".join([*(f"{label:12}{value}" for label, value in rows(probe)), conclusion(probe)])


def _numbers(vector: Iterable[float] | None) -> str:
    return " ".join(f"{round(value, 3) + 0.0:6.3f}" for value in vector or ())


def _bytes(colour: list[int]) -> str:
    return " ".join(f"{channel:6}" for channel in colour)
