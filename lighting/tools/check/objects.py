"""Which of the things that a program draws is the one to judge."""

from dataclasses import replace

import numpy as np

from lighting.tools.capture.replay import Replay, ReplayError, present
from lighting.tools.capture.snapshot import TRIANGLES, Attribute, Draw, Elements, Snapshot
from lighting.tools.check.aim import Aim
from lighting.tools.check.attempt import Attempt, Unchecked, differs
from lighting.tools.check.roles import Roles, find_roles, object_to_clip
from lighting.tools.check.truth import lensed

_MOST_OBJECTS = 12
_MANY_TRIANGLES = 10_000  # from here on, every other frame is enough


def find_attempt(snapshot: Snapshot, replay: Replay, aim: Aim | None) -> Attempt:
    """The one that is lit, turns, and looks largest."""
    objects = [_objects(frame.draws) for frame in snapshot.frames]
    count = len(next(found for found in objects[::-1] if found))
    kept = [number for number, found in enumerate(objects) if len(found) == count]
    candidates, failure = [], None
    for index in range(min(count, _MOST_OBJECTS)):
        draws = [objects[number][index] for number in kept]
        try:
            roles = find_roles(replay, draws[-1])
            candidates.append((_rank(replay, draws, roles), roles, draws))
        except ReplayError as error:
            failure = error
    lit_count = sum(rank[0] for rank, *_ in candidates)
    if failure and not lit_count:
        raise Unchecked(str(failure))
    _, roles, draws = max(candidates, key=lambda candidate: candidate[0])
    start = len(kept) > 3  # a first frame may be drawn before all is set, and nobody sees it
    frames = [snapshot.frames[number] for number in kept]
    step = 2 if len(draws[-1].elements.triangles) > _MANY_TRIANGLES else 1
    frames, looked_at = frames[start::step], draws[start::step]
    attempt = Attempt(snapshot, replay, frames, looked_at, roles, draws[0], aim)
    if lit_count > 1:
        attempt.notes.append("It lights several objects. The largest one that turns was checked.")
    return attempt


def _rank(replay: Replay, draws: list[Draw], roles: Roles) -> tuple[bool, bool, float]:
    draw = draws[-1]
    # A lamp's marker may share the program, and skip the lighting.
    values = replay.at_vertices(draw, draw.fetch(draw.elements.triangles[:40]), roles.slots)
    is_lit = bool(roles.dot) and (present(values).any() or not values.size)
    cameras = [
        c for one in (draws[0], draw) if (c := object_to_clip(replay, one, roles)) is not None
    ]
    if len(cameras) < 2:
        return bool(is_lit), False, 0
    turns = not np.allclose(cameras[0][:, :3], cameras[1][:, :3], atol=1e-4)
    size = abs(np.linalg.det(lensed(cameras[1])[:, :3])) / max(abs(cameras[1][3, 3]), 1e-6) ** 3
    return bool(is_lit), turns, size


def _objects(draws: list[Draw]) -> list[Draw]:
    """Draws in a row with the same shaders and matrices, such as one for each face, become one."""
    groups: list[list[Draw]] = []
    for draw in draws:
        if groups and _is_next_part(groups[-1][-1], draw):
            groups[-1].append(draw)
        elif draw.elements.mode >= TRIANGLES:
            groups.append([draw])
    return [_joined(group) if len(group) > 1 else group[0] for group in groups] or draws[:1]


def _is_next_part(last: Draw, draw: Draw) -> bool:
    if (last.vertex.text, last.fragment.text) != (draw.vertex.text, draw.fragment.text):
        return False
    a, b = (one.fetch(one.elements.indices[:6]) for one in (last, draw))
    is_again = all(np.array_equal(a[name], b[name]) for name in a)
    matrices = [name for name, value in draw.uniforms.items() if value.ndim == 2]
    return not is_again and not differs(last, draw, matrices)


def _joined(parts: list[Draw]) -> Draw:
    first, fetched = parts[0], [part.fetch(part.elements.triangles) for part in parts]
    attributes = {
        name: attribute
        if all(part.attributes[name].is_unfed for part in parts)
        else Attribute.of(np.concatenate([one[name] for one in fetched]), attribute.place)
        for name, attribute in first.attributes.items()
    }
    count = sum(part.elements.triangles.size for part in parts)
    return replace(first, attributes=attributes, elements=Elements(TRIANGLES, count))
