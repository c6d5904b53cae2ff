"""Mistakes that stop a program, or keep its values from the shaders."""

from collections.abc import Iterator
from difflib import get_close_matches

import numpy as np

from lighting.tools.capture.snapshot import Place, Refusal, Snapshot
from lighting.tools.check.attempt import Attempt, Unchecked, is_blank, with_uniform
from lighting.tools.check.verdict import Cause
from lighting.tools.glsl.notes import COLOUR

_BIND_VERTEX_ARRAY = "make one, and bind it both while you set the attributes and while you draw"


def stopped(snapshot: Snapshot) -> Cause | None:
    """Why there is no picture to look at, if there is none."""
    if failure := snapshot.failure:
        if failure.refusal:
            return refused(snapshot, failure.refusal._replace(place=failure.place))
        return Cause(
            "does-not-run", failure.text, "put that right first, then check again", failure.place
        )
    if snapshot.never_swaps:
        text = "it draws, and never shows what it has drawn"
        return Cause(
            "nothing-drawn", text, "call `glfw.swap_buffers(window)` at the end of each frame"
        )
    if any(frame.draws for frame in snapshot.frames):
        return None
    if snapshot.refusals:
        return refused(snapshot, snapshot.refusals[0])
    if not all(map(is_blank, snapshot.frames)):
        raise Unchecked("it draws without shaders of its own, or by calls that we cannot follow")
    text = (
        "no draw call is made with a program in use"
        if snapshot.frames
        else "it ends without drawing a frame"
    )
    return Cause(
        "nothing-drawn", text, "in each frame, use your program and call drawArrays or drawElements"
    )


def refused_uniforms(attempt: Attempt) -> Iterator[Cause]:
    draw = attempt.draw
    causes: dict[str, Cause] = {}
    for refusal in attempt.snapshot.refusals:
        if refusal.subject in draw.uniforms or (
            "Uniform" in refusal.function and not refusal.subject and draw.unset
        ):
            attempt.lost |= {refusal.subject} if refusal.subject else draw.unset
            causes.setdefault(refusal.reason, refused(attempt.snapshot, refusal))
    yield from causes.values()


def unset_uniforms(attempt: Attempt) -> Iterator[Cause]:
    draw, roles = attempt.draw, attempt.roles
    for name, value in draw.uniforms.items():
        if name in attempt.lost or value.dtype.kind != "f":
            continue
        is_vital = name in (*roles.placers, *roles.normal_makers, *roles.light_makers)
        if is_vital and not np.isfinite(value).all():
            attempt.lost.add(name)
            help = "look for a division by zero, a missing argument or the inverse of a flat matrix"
            yield Cause(
                "unexplained",
                f"`{name}` holds numbers that are not finite",
                help,
                draw.set_at.get(name),
            )
        elif any(other.uniforms.get(name, value).any() for other in attempt.draws):
            continue
        elif name in draw.unset and (cause := _never_set(attempt, name, is_vital)):
            attempt.lost.add(name)
            yield cause
        elif value.ndim == 2 and is_vital and "[" not in name:
            attempt.lost.add(name)
            text = f"the matrix `{name}` holds only zeros"
            yield Cause("uniform-unset", text, "fill it before you send it", draw.set_at.get(name))


def misspelling(snapshot: Snapshot, name: str) -> tuple[str, Place | None] | None:
    """A name that was looked up in vain, and is much like this one."""
    wanted = {asked.lower(): asked for asked in snapshot.not_found}
    close = get_close_matches(name.lower(), wanted, 1, 0.7)
    return (wanted[close[0]], snapshot.not_found[wanted[close[0]]]) if close else None


def vertex_array(attempt: Attempt) -> Iterator[Cause]:
    draw = attempt.draw
    if not draw.has_vertex_array and all(one.is_unfed for one in draw.attributes.values()):
        yield Cause(
            "nothing-drawn",
            "no vertex array object is bound at the draw",
            _BIND_VERTEX_ARRAY,
            draw.place,
        )
        raise Unchecked


def viewport(attempt: Attempt) -> Iterator[Cause]:
    (x, y, width, height), size = attempt.draw.viewport, attempt.frames[-1].size
    if min(width, height, x + width, y + height) <= 1 or x >= size[0] or y >= size[1]:
        text = f"the viewport is {x}, {y}, {width}, {height}, which covers nothing of the canvas"
        yield Cause(
            "nothing-drawn", text, f"set it to 0, 0, {size[0]}, {size[1]}", attempt.draw.place
        )
        attempt.mend_fields(viewport=(0, 0, *size))


def nothing_shows(attempt: Attempt, is_sound: bool) -> Iterator[Cause]:
    """For an attempt in which no other proof has found a cause."""
    refusals = attempt.snapshot.refusals
    if draws := [refusal for refusal in refusals if "draw" in refusal.function.lower()]:
        yield refused(attempt.snapshot, draws[0])
    elif is_sound and all(map(is_blank, attempt.frames)):
        text = "its canvas stays one colour, though what it draws is sound"
        yield Cause(
            "nothing-drawn", text, "clear before you draw, and not after", attempt.draw.place
        )
    else:
        attempt.notes += [
            f"`{one.function}` is refused, to no effect: {one.reason}." for one in refusals[:2]
        ]


def _never_set(attempt: Attempt, name: str, is_vital: bool) -> Cause | None:
    draw = attempt.draw
    value, typo = draw.uniforms[name], misspelling(attempt.snapshot, name)
    if (
        typo
        and any(typo[0] in source.text for source in (draw.vertex, draw.fragment))
        and typo[0] not in name
    ):
        typo = None  # that one is declared, and has only been dropped as unused
    given = np.eye(len(value), value.shape[1]) if value.ndim == 2 else np.full(value.shape, 0.6)
    colours = [
        np.nan_to_num(attempt.at_corners(one, [COLOUR])).clip(0, 1)
        for one in (draw, with_uniform(draw, name, given))
    ]
    if not is_vital and abs(colours[0] - colours[1]).max(initial=0) < 0.01:
        return None
    is_dark = not colours[0][..., :3].any()
    # A number, an offset or a spare light left at zero may be meant.
    is_optional = (
        value.size == 1 or "[" in name or (value.ndim == 1 and name in attempt.roles.placers)
    )
    if is_optional and not (typo or is_dark):
        attempt.notes.append(f"Nothing sets {name}, so it is 0.")
        return None
    if typo:
        text = f"`{name}` is never set: the program looks up `{typo[0]}`, which the shaders lack"
        return Cause("uniform-unset", text, f"look up `{name}`, spelt as in the shader", typo[1])
    help = "look up its location, and send it a value while the program is in use"
    return Cause(
        "uniform-unset", f"`{name}` is never set, so it is zero", help, attempt.line_of(name)
    )


def refused(snapshot: Snapshot, refusal: Refusal) -> Cause:
    function, subject, reason, place = refusal
    if "vertex array" in reason:
        return Cause(
            "nothing-drawn", f"`{function}` is refused, as {reason}", _BIND_VERTEX_ARRAY, place
        )
    if "location is -1" in reason:
        named = f" `{subject}`" if subject else ""
        text = f"`{function}` is given -1, as the shaders use no attribute{named}"
        help = "spell it as the vertex shader does; one that the shaders never use is dropped"
        return Cause("attribute", text, help, snapshot.not_found[subject] if subject else place)
    helps = {
        "in use": "call useProgram with this program first",
        "transpose": "pass false, and transpose the matrix yourself",
        "cannot set": "use the call for that type, or declare the type that you send",
    }
    help = next(
        (text for key, text in helps.items() if key in reason),
        "check that call's arguments, and what is bound",
    )
    named = f" for `{subject}`" if subject and subject not in reason else ""
    return Cause("call-refused", f"`{function}` is refused{named}: {reason}", help, place)
