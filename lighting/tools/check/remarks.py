"""What `right` covered, and notes on what has no symptom yet."""

from collections.abc import Iterator

import numpy as np
from pyglm import glm

from lighting.tools.capture.snapshot import Snapshot
from lighting.tools.check import shading
from lighting.tools.check.motion import by_program
from lighting.tools.check.pose import alike
from lighting.tools.check.running import refused
from lighting.tools.check.verdict import listed
from lighting.tools.check.view import View
from lighting.tools.messages import mistakes

_STRETCH_AND_TURN = np.array(glm.rotate(0.7, glm.vec3(1, 2, 3)) * glm.scale(glm.vec3(1.3, 0.7, 1)))
_STRETCH_AND_TURN = _STRETCH_AND_TURN @ np.array(glm.rotate(0.5, glm.vec3(3, 1, 2)))


def summary(views: list[View]) -> str:
    lit = [view for view in views if view.lights]
    lights = {(view.program, light.key) for view in lit for light in view.lights}
    return mistakes.RIGHT(
        objects=max(sum(view.frame is one.frame for view in set(lit)) for one in lit),
        lights=max(sum(program == one.program for program, _ in lights) for one in lit),
        poses=len({id(view.frame) for view in lit}),
    )


def notes(snapshot: Snapshot, views: list[View]) -> Iterator[str]:
    lit = [view for view in views if view.lights]
    for group in by_program(lit):
        first = group[0]
        if first.pose.has_model:
            yield from _if_stretched(first)
        elif not _turns(group) and not first.matrices(first.makers(first.lights[0])[0]):
            yield mistakes.NOTHING_TURNS(normal=first.lights[0].names[0])
        if unset := [name for name in sorted(first.draw.unset) if "[" not in name]:
            yield mistakes.LEFT_AT_ZERO(names=listed(unset))
    pairs = list(shading.each_light(lit))
    if pairs and all(light.lacks_ambient for _, light in pairs):
        yield mistakes.NO_AMBIENT()
    if skipped := max((view.frame.alike_unread for view in lit), default=0):
        yield mistakes.ALIKE_UNREAD(count=skipped)
    for refusal in list({one.subject: one for one in snapshot.refusals}.values())[:3]:
        if refusal.reason == "int-offset":
            yield mistakes.INT_OFFSET_WORKS(function=refusal.function)
        elif refusal.reason != "no-location":
            yield mistakes.ALSO_REFUSED(text=refused(snapshot, refusal).text)


def _turns(group: list[View]) -> bool:
    first = group[0].pose.object_to_view[:, :3]
    return not all(alike(first, view.pose.object_to_view[:, :3]) for view in group)


def _if_stretched(view: View) -> Iterator[str]:
    """Only where the shader makes its normal from the model matrix can we try another."""
    light, link = view.lights[0], view.roles.chain[-1]
    if view.lights_in_object_space or view.normal_matrices():
        return
    model = link.matrix(view.draw) @ _STRETCH_AND_TURN
    trial = view.repaired(
        view.draw.with_uniforms({link.name: model.T if link.is_transposed else model})
    )
    if any(shading.normal_follows_the_object([trial])):
        is_used = link.name in view.makers(light)[0]
        message = mistakes.IF_STRETCHED if is_used else mistakes.IF_TURNED
        yield message(normal=light.names[0], matrix=link.name)
