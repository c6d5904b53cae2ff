"""Why pictures differ from the article's, and which calls are proved to cause that."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

import numpy as np

from lighting.tools.capture.replay import Replay, ReplayError, present
from lighting.tools.capture.snapshot import Draw, Frame, Snapshot
from lighting.tools.check import places
from lighting.tools.check.judge import judge
from lighting.tools.check.survey import main_view
from lighting.tools.check.verdict import Cause, cause_of, numbers_text
from lighting.tools.check.view import Inspector
from lighting.tools.compare import differences, pixels
from lighting.tools.compare.alignment import Row
from lighting.tools.compare.comparison import Comparison, Pair, worst_of
from lighting.tools.gpu.framebuffer import Pixels
from lighting.tools.messages import differences as say
from lighting.tools.vectors import as_bytes

_STALE = ("normals-stale", "position-stale")  # what point-stale does on purpose
_REDRAWN_SIZE = (400, 300)  # at which edges are a small share


def unintended(causes: list[Cause], lesson: str) -> list[Cause]:
    if lesson == "point-stale" and any(cause.kind in _STALE for cause in causes):
        # What stays unexplained once those are repaired may be more of the same.
        return [cause for cause in causes if cause.kind not in (*_STALE, "unexplained")]
    return causes


def explain(
    snapshot: Snapshot, pairs: list[Pair], lesson: str, replay: Replay
) -> tuple[list[Cause], list[Cause]]:
    """The proved mistakes and, if there are none, what was measured to differ."""
    frames = [replace(pair.theirs, seconds=pair.trusted.seconds) for pair in pairs]
    inspector = Inspector(replay)
    with np.errstate(all="ignore"):  # their numbers may not be finite
        views = [
            (view, its_view)
            for frame, pair in zip(frames, pairs, strict=True)
            if (view := main_view(inspector, frame))
            and (its_view := main_view(inspector, pair.trusted))
        ]
        # An angle in the wrong units goes first, as it can turn every lit face out of sight.
        if views and (causes := list(differences.angle_units(views))):
            return causes, []
        if differences.only_their_normals_turn(views):  # the judge would mend it the other way
            return [], [cause_of(say.NORMALS_TURN, None)]
        causes = unintended(judge(replace(snapshot, frames=frames), replay).causes, lesson)
        if causes := causes or list(differences.other_mistakes(views)):
            return causes, []
        measured = list(differences.in_the_picture(views)) if views else []
    return [], measured or list(_other_values(worst_of(pairs), replay))


def mark_causes(result: Comparison, article: Frame, replay: Replay) -> None:
    """`article` goes with the worst frame. Of the calls that set one value, the last counts."""
    theirs = result.worst.theirs
    last_rows = {_subject(row): row for row in result.rows}
    for draw in theirs.draws:  # a page's calls come without lines, and a helper's with its own
        for name in last_rows.keys() & {"", *draw.attributes, *draw.set_at}:
            last_rows[name].place = places.upload(draw, name) or last_rows[name].place

    proved = list(_uniforms_that_mend(theirs, article, replay))
    if not differences.has_same_background(theirs, article):
        proved.append("clearColor")
    lines = {cause.place[:2] for cause in result.causes if cause.place}
    for row in result.rows:
        is_mended = _subject(row) in proved and row is last_rows[_subject(row)]
        if row.mark == "differs" and (is_mended or (row.place and row.place[:2] in lines)):
            row.mark = "cause"


def same_on_one_driver(draws: list[Draw], others: list[Draw], replay: Replay) -> bool:
    try:
        return pixels.measure(_redrawn(others, replay), _redrawn(draws, replay)).matches
    except ReplayError:
        return False


def _other_values(pair: Pair, replay: Replay) -> Iterator[Cause]:
    for name in _uniforms_that_mend(pair.theirs, pair.trusted, replay):
        [draw], [its_draw] = pair.theirs.draws, pair.trusted.draws
        if draw.uniforms[name].ndim == 1:  # a matrix's numbers would tell a reader nothing
            value, expected = (numbers_text(one.uniforms[name]) for one in (draw, its_draw))
            place = places.upload(draw, name)
            yield cause_of(say.UNIFORM, place, name=name, value=value, expected=expected)


def _uniforms_that_mend(theirs: Frame, article: Frame, replay: Replay) -> tuple[str, ...]:
    """The fewest that give the article's picture, once they have the article's values."""
    if len(theirs.draws) != 1 or len(article.draws) != 1:
        return ()
    draw, wanted = theirs.draws[0], article.draws[0].uniforms
    names = [
        name
        for name, value in draw.uniforms.items()
        if name in wanted
        and value.shape == wanted[name].shape
        and not np.allclose(value, wanted[name], atol=1e-6)
    ]
    for count in range(len(names) + 1):
        for chosen in combinations(names, count):
            mended = replace(draw, uniforms=draw.uniforms | {name: wanted[name] for name in chosen})
            if same_on_one_driver([mended], article.draws, replay):
                return chosen
    return ()


def _subject(row: Row) -> str:
    """The uniform or attribute that a call sets, "" for a draw, and else the function."""
    function, *arguments = row.call
    if function.startswith(("uniform", "vertexAttribPointer")) and arguments:
        return str(arguments[0])
    return "" if function.startswith("draw") else str(function)


def _redrawn(draws: list[Draw], replay: Replay) -> Pixels:
    draws = [replace(draw, viewport=(0, 0, *_REDRAWN_SIZE)) for draw in draws]
    colours = replay.picture(draws, _REDRAWN_SIZE)
    return as_bytes(np.where(present(colours), np.nan_to_num(colours), 0))
