"""From a snapshot to a verdict: runs the proofs in order, the more basic first."""

from collections.abc import Callable, Iterator

import numpy as np

from lighting.capture.replay import Replay, ReplayError
from lighting.capture.snapshot import Snapshot
from lighting.judge.aim import Aim
from lighting.judge.attempt import Attempt, Unchecked, find_attempt
from lighting.judge.proofs import camera, colour, mesh, running, vectors
from lighting.judge.put_right import pictures
from lighting.judge.verdict import KINDS, Cause, Verdict

Proof = Callable[[Attempt], Iterator[Cause]]
# Each needs the ones before it to have held, or to have mended what they found.
_GEOMETRY: list[Proof] = [
    running.refused_uniforms,
    running.unset_uniforms,
    running.viewport,
    running.vertex_array,
    mesh.unfed_attributes,
    mesh.surface,
    mesh.other_attributes,
    camera.matrices,
    camera.squashing,
    camera.angle_units,
    camera.depth,
    mesh.normals,
    colour.diffuse_term,
]
# These can each be tried, whatever becomes of the others.
_LIGHTING: list[Proof] = [
    vectors.vectors,
    vectors.unit_length,
    colour.clamp,
    colour.multiplied_terms,
    colour.alpha,
    vectors.cosines,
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
        except (Unchecked, ReplayError, np.linalg.LinAlgError) as reason:
            is_numeric = isinstance(reason, np.linalg.LinAlgError)
            verdict.unchecked += [
                "its numbers cannot be followed" if is_numeric else str(reason)
            ] * bool(str(reason))
            return False
        return True

    is_whole = all(map(holds, _GEOMETRY)) and all([holds(proof) for proof in _LIGHTING])  # noqa: C419
    if attempt.is_inside_out and {"normals-data", "light-reversed"} <= attempt.named:
        verdict.causes = [
            one for one in verdict.causes if one.kind not in ("normals-data", "light-reversed")
        ]
        attempt.notes.append(
            "Its normals point inward and its light is reversed, and the two cancel out."
        )
    draw_refusals = [one for one in attempt.snapshot.refusals if "draw" in one.function.lower()]
    if draw_refusals and not verdict.causes:
        verdict.causes.append(running.refused(attempt.snapshot, draw_refusals[0]))
    if not verdict.causes and not verdict.unchecked:
        if not is_whole:
            verdict.unchecked.append("some of its uniforms never arrive")
        elif not attempt.turns:
            verdict.unchecked.append(
                "the object never turns, so whether its normals would follow could not be seen"
            )
        elif all(
            f.pixels is not None and (f.pixels == f.pixels[0, 0]).all() for f in attempt.frames
        ):
            text = "its canvas stays one colour, though what it draws is sound"
            verdict.causes.append(
                Cause(
                    "nothing-drawn",
                    text,
                    "clear before you draw, and not after",
                    attempt.draw.place,
                )
            )
    if dot := attempt.roles.dot:
        stage = "vertex" if dot.in_vertex_shader else "fragment"
        normal, light = attempt.roles.names
        verdict.summary = (
            f"{'a bulb' if attempt.has_bulb else 'a directional light'}, worked out per {stage}: "
            f"`{normal}` turns with the object, and meets `{light}` at the true angle"
        )
    harmless = [one for one in attempt.snapshot.refusals if not verdict.causes]
    verdict.notes += attempt.notes + [
        f"{one.function} is refused, harmlessly: {one.reason}." for one in harmless[:2]
    ]
    verdict.moment, verdict.theirs, verdict.put_right = pictures(attempt, bool(verdict.causes))
