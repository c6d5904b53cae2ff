"""How a suspect's state differs from a trusted one's, in a learner's words."""

from collections.abc import Iterator

import numpy as np

from lighting.compare.calls import same, value_text
from lighting.compare.state import State

_SWITCHES = {"DEPTH_TEST": "the depth test", "CULL_FACE": "face culling"}


def differences(suspect: State, trusted: State, other: str, skip: set[str]) -> dict[str, str]:
    """A sentence for each thing that differs, most basic first. `other` names the trusted side."""
    found = dict(_draw_differences(suspect, trusted, other))
    for name in trusted.attributes:
        if name not in skip and (cause := _attribute(name, suspect, trusted, other)):
            found[name] = f"{name}: {cause}"
    for name, expected in trusted.uniforms.items():
        value = suspect.uniforms.get(name)
        if name in skip or (value is not None and same(value, expected)):
            continue
        if value is None:
            found[name] = f"{name} never reaches the shaders: it is not set, or they do not use it"
        elif value.shape == expected.shape == (16,):
            place = int(np.nan_to_num(abs(value - expected), nan=np.inf).argmax())
            where = f"{name}, row {place % 4 + 1}, column {place // 4 + 1},"
            found[name] = _versus(where, value[place], expected[place], other)
        else:
            found[name] = _versus(name, value, expected, other)
    if not same(suspect.clear_colour, trusted.clear_colour):
        found["clear"] = _versus(
            "the clear colour", suspect.clear_colour, trusted.clear_colour, other
        )
    return found


def _versus(what: str, value: object, expected: object, other: str) -> str:
    return f"{what} is {value_text(value)}, {other} has {value_text(expected)}"


def _draw_differences(suspect: State, trusted: State, other: str) -> Iterator[tuple[str, str]]:
    for switch, words in _SWITCHES.items():
        if (switch in suspect.enabled) != (switch in trusted.enabled):
            has, wanted = ("on", "off") if switch in suspect.enabled else ("off", "on")
            yield switch, f"{words} is {has}, {other} has it {wanted}"
    if suspect.viewport != trusted.viewport:
        yield "viewport", _versus("the viewport", suspect.viewport, trusted.viewport, other)
    if suspect.mode != trusted.mode:
        yield "mode", _versus("the draw mode", suspect.mode, trusted.mode, other)
    if len(suspect.indices) != len(trusted.indices):
        yield "count", f"it draws {len(suspect.indices)} vertices, {other} {len(trusted.indices)}"
    elif suspect.index_type and trusted.index_type and (suspect.indices != trusted.indices).any():
        place = int((suspect.indices != trusted.indices).argmax())
        cause = _versus(
            f"index {place}", int(suspect.indices[place]), int(trusted.indices[place]), other
        )
        if suspect.index_type != trusted.index_type:
            cause += f" (read as {suspect.index_type}, and there as {trusted.index_type})"
        yield "indices", cause


def _attribute(name: str, suspect: State, trusted: State, other: str) -> str | None:
    """Another layout is no fault in itself, as long as the shader receives the same values."""
    layout, expected = suspect.attributes.get(name), trusted.attributes[name]
    if layout is None:
        return "it has no vertexAttribPointer, or the shaders do not use it"
    if name not in suspect.enabled:
        return "enableVertexAttribArray is missing"
    values, wanted = layout.fetch(suspect.indices), expected.fetch(trusted.indices)
    if wanted is None or (values is not None and same(values, wanted)):
        return None
    same_buffer_size = np.size(layout.data) == np.size(expected.data)
    for part in ("type", "size", "stride", "offset") if same_buffer_size else ("type",):
        if getattr(layout, part) != getattr(expected, part):
            return f"{part} {getattr(layout, part)}, {other} has {getattr(expected, part)}"
    if values is None:
        return f"stride {layout.stride} and offset {layout.offset} do not fit its buffer"
    if values.shape != wanted.shape:
        return None  # the number of vertices is a cause already
    vertex = next(row for row in range(len(values)) if not same(values[row], wanted[row]))
    size = max(layout.size, expected.size)
    return _versus(
        f"vertex {suspect.indices[vertex]}", values[vertex, :size], wanted[vertex, :size], other
    )
