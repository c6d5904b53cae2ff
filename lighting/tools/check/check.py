"""From a snapshot to a verdict: runs the proofs in order, the more basic first."""

from collections.abc import Callable, Iterator

import numpy as np

from lighting.tools.capture.replay import Replay, ReplayError
from lighting.tools.capture.snapshot import Snapshot
from lighting.tools.check.aim import Aim
from lighting.tools.check.attempt import Attempt, Unchecked
from lighting.tools.check.objects import find_attempt
from lighting.tools.check.proofs import (
    angles,
    camera,
    colour,
    cosine,
    depth,
    mesh,
    normals,
    running,
    turning,
)
from lighting.tools.check.put_right import pictures
from lighting.tools.check.verdict import KINDS, Cause, Verdict

Proof = Callable[[Attempt], Iterator[Cause]]
# Each needs the ones before it to have held, or to have mended what they found.
_GEOMETRY: list[Proof] = [
    running.refused_uniforms,
    running.unset_uniforms,
    running.viewport,
    running.vertex_array,
    mesh.unfed_attributes,
    mesh.surface,
    mesh.normal_layout,
    mesh.colour_layout,
    camera.matrices,
    angles.angle_units,
    depth.depth,
    depth.culling,
    normals.normals,
    colour.diffuse_term,
]
# These can each be tried, whatever becomes of the others.
_LIGHTING: list[Proof] = [
    turning.vectors,
    cosine.unit_length,
    colour.clamp,
    colour.multiplied_terms,
    colour.alpha,
    cosine.at_each_pixel,
]


def judge(
    snapshot: Snapshot, replay: Replay, aim: Aim | None = None
) -> tuple[Verdict, Attempt | None]:
    verdict, attempt = _judge(snapshot, replay, aim)
    if verdict.word == "right" and snapshot.other_side:
        behind, _ = _judge(snapshot.other_side, replay, aim)
        if behind.causes:
            behind.notes.append("This shows with the bulb behind the object.")
            verdict = behind
    return verdict, attempt


def _judge(snapshot: Snapshot, replay: Replay, aim: Aim | None) -> tuple[Verdict, Attempt | None]:
    verdict, attempt = Verdict(notes=list(snapshot.notes)), None
    try:
        if snapshot.gave_up:
            raise Unchecked(snapshot.gave_up)
        if cause := running.stopped(snapshot):
            verdict.causes.append(cause)
        else:
            with np.errstate(all="ignore"):  # wrong data is what we are here for
                attempt = find_attempt(snapshot, replay, aim)
                _prove_all(attempt, verdict)
    except Unchecked as reason:
        verdict.unchecked.append(str(reason))
    if not attempt and snapshot.frames:
        verdict.theirs, verdict.moment = snapshot.frames[-1].pixels, snapshot.frames[-1].label
    has_bulb = attempt.has_bulb if attempt else bool(aim and aim.has_bulb)
    causes = [cause._replace(guide=KINDS[cause.kind][has_bulb]) for cause in verdict.causes]
    verdict.causes = sorted(causes, key=lambda cause: list(KINDS).index(cause.kind))
    return verdict, attempt


def _prove_all(attempt: Attempt, verdict: Verdict) -> None:
    def holds(proof: Proof) -> bool:
        try:
            for cause in proof(attempt):
                verdict.causes.append(cause)
                attempt.named.add(cause.kind)
        except (Unchecked, ReplayError) as reason:
            verdict.unchecked += filter(None, [str(reason)])
            return False
        except np.linalg.LinAlgError:
            verdict.unchecked.append("its numbers cannot be followed")
            return False
        return True

    is_whole = all(map(holds, _GEOMETRY)) and all(list(map(holds, _LIGHTING)))
    cancelling = {"normals-data", "light-reversed"}
    if attempt.is_inside_out and cancelling <= attempt.named:
        verdict.causes = [cause for cause in verdict.causes if cause.kind not in cancelling]
        attempt.notes.append(
            "Its normals point inward and its light is reversed, which cancel out."
        )
    if not verdict.causes:
        verdict.causes += running.nothing_shows(attempt, is_whole)
    if not (verdict.causes or verdict.unchecked or (is_whole and attempt.turns)):
        never = "the object never turns, so whether its normals would follow could not be seen"
        verdict.unchecked.append(never if is_whole else "some of its uniforms never arrive")
    if dot := attempt.roles.dot:
        light = "a bulb" if attempt.has_bulb else "a directional light"
        normal, way = attempt.roles.names
        verdict.summary = (
            f"{light}, per {'vertex' if dot.in_vertex_shader else 'fragment'}: "
            f"`{normal}` turns with the object, and meets `{way}` at the true angle"
        )
    verdict.notes += attempt.notes
    verdict.moment, verdict.theirs, verdict.put_right = pictures(attempt, bool(verdict.causes))
