"""Mistakes that stop a program, or keep its values from the shaders. GL itself is the witness."""

import re
from collections.abc import Iterator
from difflib import get_close_matches

import numpy as np

from lighting.tools.capture.replay import variant
from lighting.tools.capture.snapshot import Draw, Frame, Place, Refusal, Snapshot
from lighting.tools.check import places
from lighting.tools.check.surface import matters
from lighting.tools.check.verdict import Cause, cause_of
from lighting.tools.check.view import Unchecked, View
from lighting.tools.glsl.tree import BASIC_TYPE
from lighting.tools.messages import mistakes

_ALIKE_NAMES = 0.7  # difflib's ratio: a slip of a letter or two, or a shortened word


def stopped(snapshot: Snapshot) -> Cause | None:
    """Why there is no picture to look at, if there is none."""
    if failure := snapshot.failure:
        if failure.refusal:
            return refused(snapshot, failure.refusal._replace(place=failure.place))
        return cause_of(mistakes.STOPS, failure.place, failure=failure.text)
    if snapshot.never_swaps:
        return cause_of(mistakes.NEVER_SWAPS, None)
    for refusal in snapshot.refusals:
        if refusal.reason == "int-offset" and refusal.detail.startswith("3"):
            return refused(snapshot, refusal)
        if refusal.reason == "other" and refusal.function.endswith("AttribPointer"):
            return cause_of(mistakes.POINTER_REFUSED, _own_line(snapshot, refusal.place))
    if any(frame.draws for frame in snapshot.frames):
        return None  # even if one is refused: a measure may find out why
    if cause := refused_draw(snapshot):
        return cause
    if any(frame.unread or not is_blank(frame) for frame in snapshot.frames):
        raise Unchecked(mistakes.NO_SHADERS())
    return cause_of(mistakes.NO_DRAW if snapshot.frames else mistakes.NO_FRAME, None)


def refused_draw(snapshot: Snapshot) -> Cause | None:
    for refusal in snapshot.refusals:
        if (
            re.search("[dD]raw(Range|Arrays|Elements)", refusal.function)
            and refusal.reason != "int-offset"
        ):
            return refused(snapshot, refusal)
    return None


def is_blank(frame: Frame) -> bool:
    return frame.pixels is not None and bool((frame.pixels == frame.pixels[0, 0]).all())


def lost_values(snapshot: Snapshot, views: list[View]) -> Iterator[Cause]:
    """Values that the program sends, and that never arrive."""
    unset = {name: view for view in views for name in sorted(view.draw.unset)}
    for refusal in snapshot.refusals:
        is_uniform = "uniform" in refusal.function.lower()
        if refusal.reason == "no-location":
            size = next((int(c) for c in refusal.function if c.isdigit()), 0)
            for name, view in unset.items():
                if len(view.draw.uniforms[name]) == size and matters(view, name):
                    place = _own_line(snapshot, refusal.place)
                    yield cause_of(mistakes.NO_LOCATION, place, name=name)
                    break
        elif is_uniform and (refusal.subject in unset or (unset and not refusal.subject)):
            yield refused(snapshot, refusal)
    for name, view in unset.items():
        if _misspelling(view, name) and (name in view.roles.placing or matters(view, name)):
            yield never_set(view, name)
    for view in {view.program: view for view in views}.values():
        yield from _unmatched_varyings(view.draw)


def _unmatched_varyings(draw: Draw) -> Iterator[Cause]:
    vertex, fragment = variant(draw).shaders
    flow, declared = variant(draw).flow, {variable.name for variable in vertex.variables}
    coloured_by = {name for step in flow.colouring for name in step.reads}
    operands = [
        step
        for dot in variant(draw).dots
        if not dot.in_vertex_shader
        for step in flow.out_of(fragment, dot.node)[:1]
    ]
    lit_by = {name for step in flow.into(step.target for step in operands) for name in step.reads}
    for variable in fragment.globals_with("varying") + fragment.globals_with("in"):
        # One with a location, or in a block, is matched by that.
        is_by_name = "location" not in variable.qualifiers and BASIC_TYPE.fullmatch(variable.type)
        # One that both declare may be read only on a branch that is never taken.
        is_needed = variable.name in (lit_by if variable.name in declared else coloured_by)
        if is_by_name and is_needed and variable.name not in vertex.used:
            place = places.in_shader(draw, fragment, variable.identifier)
            yield cause_of(mistakes.NO_SUCH_VARYING, place, name=variable.name)


def never_set(view: View, name: str) -> Cause:
    draw = view.draw
    if not np.isfinite(draw.uniforms[name]).all():
        return cause_of(mistakes.NOT_FINITE, places.upload(draw, name), name=name)
    if name not in draw.unset:
        return cause_of(mistakes.ONLY_ZEROS, places.upload(draw, name), name=name)
    if typo := _misspelling(view, name):
        return cause_of(mistakes.UNIFORM_MISSPELT, typo[1], name=name, asked=typo[0])
    return cause_of(mistakes.NEVER_SET, places.declaration(draw, name), name=name)


def never_fed(view: View, name: str) -> Cause:
    draw, attribute = view.draw, view.draw.attributes[name]
    place = places.upload(draw, name) or places.declaration(draw, name)
    if not draw.has_vertex_array and all(one.is_unfed for one in draw.attributes.values()):
        return cause_of(mistakes.NO_VERTEX_ARRAY, places.upload(draw))
    if attribute.enabled:
        return cause_of(mistakes.EMPTY_BUFFER, place, name=name)
    if typo := _misspelling(view, name):
        return cause_of(mistakes.ATTRIBUTE_MISSPELT, typo[1], name=name, asked=typo[0])
    return cause_of(mistakes.NOT_ENABLED, place, name=name)


def _misspelling(view: View, name: str) -> tuple[str, Place | None] | None:
    """A name that was looked up in vain, that no shader declares, and that is like this one."""
    snapshot, draw = view.inspector.snapshot, view.draw
    words = set(re.findall(r"\w+", " ".join(shader.code for shader in variant(draw).shaders)))
    asked = {
        one.lower(): one
        for one in snapshot.not_found
        if not words.issuperset(re.findall(r"[A-Za-z_]\w*", one))
    }
    for close in get_close_matches(name.lower(), asked, 1, _ALIKE_NAMES):
        others = [
            place for one, place in snapshot.not_found.items() if place and one != asked[close]
        ]
        others += draw.set_at.values()
        return asked[close], places.particular(
            snapshot.not_found[asked[close]], others, asked[close]
        )
    return None


def refused(snapshot: Snapshot, refusal: Refusal) -> Cause:
    place = _own_line(snapshot, refusal.place)
    if refusal.reason == "no-attribute" and refusal.subject:
        place = snapshot.not_found.get(refusal.subject) or place
    facts = {"function": refusal.function, "name": refusal.subject or "?", "detail": refusal.detail}
    return cause_of(mistakes.REFUSALS[refusal.reason], place, **facts)


def _own_line(snapshot: Snapshot, place: Place | None) -> Place | None:
    """Past a wrapper, which draw calls go through as well."""
    calls = [draw.place for frame in snapshot.frames[-1:] for draw in frame.draws if draw.place]
    return places.particular(
        place, [one for one in calls if place and one[:2] == place[:2] and one != place]
    )
