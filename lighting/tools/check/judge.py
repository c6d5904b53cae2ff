"""From a snapshot to a verdict. The measures decide it, and the repairs only explain it."""

from collections.abc import Iterable

import numpy as np

from lighting.tools.capture.replay import Replay, ReplayError
from lighting.tools.capture.snapshot import Draw, Frame, Snapshot
from lighting.tools.check import motion, remarks, running, shading, surface, survey
from lighting.tools.check.fault import Fault, Measure
from lighting.tools.check.put_right import measured_witness, put_right
from lighting.tools.check.repair import Repair
from lighting.tools.check.table import MEASURES, SHADING, SURFACE
from lighting.tools.check.verdict import Cause, Verdict, cause_of
from lighting.tools.check.view import Inspector, Unchecked, View
from lighting.tools.messages import mistakes

_MOST_REPAIRS = 8
_VIEWS_TO_PROVE = 6  # besides the one at fault; in one pose, a wrong repair can work by luck


def judge(snapshot: Snapshot, replay: Replay) -> Verdict:
    verdict = Verdict(notes=list(snapshot.notes))
    if snapshot.frames:
        shown = snapshot.frames[len(snapshot.frames) // 2]
        verdict.theirs, verdict.moment = shown.pixels, shown.label
    try:
        if snapshot.gave_up:
            raise Unchecked(snapshot.gave_up)
        if cause := running.stopped(snapshot):
            verdict.causes.append(cause)
        else:
            with np.errstate(all="ignore"):  # wrong data is what we are here for
                _judge_draws(Inspector(replay, snapshot), verdict)
    except (Unchecked, ReplayError) as reason:
        verdict.unchecked.append(str(reason))
    verdict.unchecked = list(dict.fromkeys(verdict.unchecked))
    verdict.notes = list(dict.fromkeys(verdict.notes))
    return verdict


def _judge_draws(inspector: Inspector, verdict: Verdict) -> None:
    frames = survey.frames_to_judge(inspector.snapshot)
    if not frames:
        raise Unchecked(mistakes.NO_TRIANGLES())
    views = survey.distinct_views(inspector, frames)
    reasons = {view: survey.why_not_followed(view) for view in views.values()}
    views = {draw: view for draw, view in views.items() if not reasons[view]}
    verdict.unchecked += [
        why for view, why in reasons.items() if why and (survey.takes_a_dot(view) or not views)
    ]
    inspector.views = _distinct(views.values())
    verdict.causes += _distinct_causes(running.lost_values(inspector.snapshot, inspector.views))
    if not views or verdict.causes:
        return

    _explain(inspector, views, verdict)
    if not verdict.causes:
        _conclude(inspector, frames, verdict)


def _explain(inspector: Inspector, views: dict[Draw, View], verdict: Verdict) -> None:
    """Repair each fault in turn, so that the next can be seen."""
    frame = None
    for _ in range(_MOST_REPAIRS):
        if not (found := _first_fault(inspector.views, verdict)):
            break
        measure, fault = found
        if not (repair := _first_that_works(measure, fault)):
            verdict.unchecked.append(_why_no_verdict(measure, fault))
            return
        cause = repair.cause
        if frame is None:  # later ones are measured on a draw that is no longer the learner's
            frame, cause = fault.view.frame, cause._replace(witness=measured_witness(fault))
            verdict.theirs, verdict.moment = frame.pixels, frame.label
        verdict.causes = _distinct_causes([*verdict.causes, cause])
        if not repair.apply or repair.is_guess:
            return
        repaired = {view: _repaired(view, repair, fault) for view in inspector.views}
        views = {draw: repaired[view] for draw, view in views.items()}
        inspector.views = _distinct(views.values())
    if frame and not found:
        draws = {draw: view.draw for draw, view in views.items()}
        if picture := put_right(inspector.replay, frame, draws, inspector.snapshot.shows_through):
            verdict.put_right = picture.pixels
            verdict.causes[0] = verdict.causes[0]._replace(witness=picture.witness)


def _first_fault(views: list[View], verdict: Verdict) -> tuple[Measure, Fault] | None:
    """The most basic that shows, in the draw where it shows most."""
    unseen = []
    for measure in MEASURES:
        if measure is surface.attributes_are_fed:
            views = [view for view in views if view.normal_dots] or views
        if measure is shading.normal_follows_the_object:
            views = _placed(views, verdict)
        faults = list(measure(views))
        if shown := [fault for fault in faults if fault.shows]:
            return measure, max((f for f in shown if f.key == shown[0].key), key=_size)
        unseen += [(measure, fault) for fault in faults[:1]]
    for measure, fault in unseen:
        if repair := _first_that_works(measure, fault):
            verdict.notes.append(mistakes.NO_SYMPTOM(text=repair.cause.text))
    return None


def _placed(views: list[View], verdict: Verdict) -> list[View]:
    """The lit ones whose true shape is known, each told what the others show."""
    lit = [view for view in views if view.lights]
    for view in lit:
        view.light_to_view, view.lights_in_object_space = None, False
        view.fits.clear()
    reasons = {view: survey.why_not_placed(view) for view in lit}
    placed = [view for view in lit if not reasons[view]]
    verdict.unchecked += [*filter(None, reasons.values()), *motion.tie_together(placed)]
    return placed


def _size(fault: Fault) -> float:
    if fault.light is None or fault.true_cosines is None:
        return len(fault.view.samples)
    return float(np.nansum(abs(fault.light.products.clip(0) - fault.true_cosines.clip(0))))


def _repaired(view: View, repair: Repair, fault: Fault) -> View:
    assert repair.apply
    is_concerned = view.program == fault.view.program or repair.cause.kind == "depth"
    return view.repaired(repair.apply(view)) if is_concerned else view


def _first_that_works(measure: Measure, fault: Fault) -> Repair | None:
    return next((one for one in MEASURES[measure](fault) if _works(one, measure, fault)), None)


def _works(repair: Repair, measure: Measure, fault: Fault) -> bool:
    """The fault is gone, and nothing more basic has broken."""
    if not repair.apply:
        return True
    fellows = fault.view.inspector.fellows(fault.view)
    views = _distinct([fault.view, *fellows[:: len(fellows) // _VIEWS_TO_PROVE + 1]])
    try:
        views = [one for view in views if (one := _repaired(view, repair, fault)) is not view]
        if not views or any(one.key == fault.key for one in measure(views)):
            return False
        if measure in SURFACE or repair.is_guess:
            return True
        earlier = list(SHADING)[: list(SHADING).index(measure)]
        is_lit = not fault.light or any(one.key == fault.light.key for one in views[0].lights)
        return is_lit and not any(one.shows for other in earlier for one in other(views))
    except Unchecked, ReplayError:
        return False


def _why_no_verdict(measure: Measure, fault: Fault) -> str:
    if measure is shading.something_is_lit:
        has_light = any(one.way_map is not None for one in fault.view.normal_dots)
        return mistakes.NO_LIGHT_SHOWS() if has_light else mistakes.NO_DOT_OF_A_NORMAL()
    if fault.light:
        return mistakes.NOT_FOLLOWED(normal=fault.light.names[0], way=fault.light.names[1])
    if fault.subject:
        return mistakes.UNKNOWN_LAYOUT(name=fault.subject)
    return mistakes.UNKNOWN_CAMERA()


def _conclude(inspector: Inspector, frames: list[Frame], verdict: Verdict) -> None:
    snapshot, views = inspector.snapshot, inspector.views
    verdict.unchecked += survey.left_out(views, frames)
    if cause := running.refused_draw(snapshot):
        verdict.causes.append(cause)
    elif all(map(running.is_blank, snapshot.frames[-2:])) and not verdict.unchecked:
        picture = inspector.replay.picture([views[-1].draw], views[-1].frame.size)
        if views[-1].is_plain and np.ptp(np.nan_to_num(picture[..., :3]).clip(0, 1)) > 0.1:
            verdict.causes.append(cause_of(mistakes.WIPED, None))
        else:
            verdict.unchecked.append(mistakes.STAYS_BLANK())
    elif any(view.lights for view in views):
        verdict.summary = remarks.summary(views)
        verdict.notes += remarks.notes(snapshot, views)


def _distinct(views: Iterable[View]) -> list[View]:
    return list(dict.fromkeys(views))


def _distinct_causes(causes: Iterable[Cause]) -> list[Cause]:
    """One line that is run for several things makes one mistake."""
    kept: dict[object, Cause] = {}
    for cause in causes:
        kept.setdefault((cause.kind, cause.place[:2] if cause.place else cause.text), cause)
    return list(kept.values())
