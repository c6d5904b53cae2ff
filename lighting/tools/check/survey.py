"""Which draws of a snapshot matter, and what has to be left out."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from lighting.tools.capture.replay import ReplayError, variant
from lighting.tools.capture.snapshot import TRIANGLES, Draw, Frame, Snapshot
from lighting.tools.check.lights import MOST_CALLS
from lighting.tools.check.placement import best_fit
from lighting.tools.check.roles import made_up_vertices
from lighting.tools.check.view import Inspector, Unchecked, View
from lighting.tools.glsl.notes import Variant
from lighting.tools.messages import mistakes

_MOST_VIEWS = 24  # past this, fewer frames are looked at


def surfaces(frame: Frame) -> list[Draw]:
    """The draws that may be lit, or all if none may."""
    draws = [
        draw for draw in frame.draws if draw.elements.mode >= TRIANGLES and draw.elements.count
    ]
    return [draw for draw in draws if draw.unsupported or _may_light(variant(draw))] or draws


@lru_cache(maxsize=64)
def _may_light(shaders: Variant) -> bool:
    return bool(shaders.dots) and any(step.shader.is_vertex for step in shaders.flow.colouring)


def main_draw(frame: Frame) -> Draw | None:
    return max(surfaces(frame), key=lambda draw: len(draw.elements.triangles), default=None)


def main_view(inspector: Inspector, frame: Frame) -> View | None:
    """Of the largest draw that may be lit, if it can be measured."""
    draw = main_draw(frame)
    view = inspector.view(draw, frame) if draw else None
    is_whole = view and not why_not_followed(view) and np.isfinite(view.pose.object_to_clip).all()
    return view if is_whole else None


def frames_to_judge(snapshot: Snapshot) -> list[Frame]:
    frames = [frame for frame in snapshot.frames if surfaces(frame)]
    # A first frame may be drawn before all is set, and nobody sees it.
    if len(frames) > 2 and frames[1].seconds > frames[0].seconds:
        frames = frames[1:]
    most_draws = max((len(surfaces(frame)) for frame in frames), default=1)
    count = max(_MOST_VIEWS // most_draws, 2)
    numbers = np.linspace(0, len(frames) - 1, min(count, len(frames))).round().astype(int)
    return [frames[number] for number in numbers]


def distinct_views(inspector: Inspector, frames: list[Frame]) -> dict[Draw, View]:
    """For each draw, the view of the first that is just like it."""
    by_content: dict[object, View] = {}
    views = {}
    for frame in frames:
        for draw in surfaces(frame):
            view = inspector.view(draw, frame)
            values = tuple(value.tobytes() for value in draw.uniforms.values())
            state = draw.viewport, draw.depth_test, draw.depth_cleared_to, draw.culled
            views[draw] = by_content.setdefault((view.program, view.mesh_key, values, state), view)
    return views


def why_not_followed(view: View) -> str:
    """If no measure can be taken of it."""
    try:
        view.replay.uniforms(view.draw)
        view.pose  # noqa: B018
    except (Unchecked, ReplayError) as reason:
        return str(reason)
    return ""


def takes_a_dot(view: View) -> bool:
    """An outline may share a lit object's program, and skip the lighting."""
    try:
        vertices = made_up_vertices(view.replay, view.draw, 0)
        slots = [dot.count_slot for dot in variant(view.draw).dots]
        return not slots or bool((view.replay.at_vertices(view.draw, vertices, slots) > 0).any())
    except ReplayError:
        return True


def why_not_placed(view: View) -> str:
    try:
        for light in view.lights:
            best_fit(view, light)
    except Unchecked as reason:
        return str(reason)
    return ""


def left_out(views: list[View], frames: list[Frame]) -> Iterator[str]:
    """Lighting that is there, and that no measure has seen."""
    for view in views:
        if all(one.way_map is None for one in view.normal_dots) and view.has_unread_light:
            yield mistakes.NO_DOT_OF_A_NORMAL()
        for one in view.normal_dots if len(view.samples) else ():
            if one.way_map is None and one.is_gradual and np.isfinite(one.ways).any():
                yield mistakes.UNKNOWN_LIGHT(way=one.names[1])
            if one.call >= MOST_CALLS:
                yield mistakes.TOO_MANY_LIGHTS(most=MOST_CALLS)
    if unread := max(frame.unread for frame in frames):
        yield mistakes.DRAWS_UNREAD(count=unread)
