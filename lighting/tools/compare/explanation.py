"""Why pictures differ from the article's, and which calls are proved to cause that."""

from dataclasses import replace
from itertools import combinations

import numpy as np

from lighting.tools.capture.replay import Replay, ReplayError, present
from lighting.tools.capture.snapshot import Draw, Frame, Snapshot
from lighting.tools.check.judge import judge
from lighting.tools.check.verdict import Cause
from lighting.tools.compare import differences, pixels
from lighting.tools.compare.alignment import Row
from lighting.tools.compare.comparison import Pair
from lighting.tools.glsl.notes import COLOUR
from lighting.tools.gpu.framebuffer import Pixels, over_white
from lighting.tools.vectors import as_bytes

_STALE = ("normals-stale", "position-stale")  # what point-stale does on purpose
_REDRAWN = (0, 0, 400, 300)  # a viewport on which edges are a small share


def unintended(causes: list[Cause], lesson: str) -> list[Cause]:
    return [cause for cause in causes if lesson != "point-stale" or cause.kind not in _STALE]


def explain(
    snapshot: Snapshot, pairs: list[Pair], lesson: str, replay: Replay
) -> tuple[list[Cause], list[Cause]]:
    """The proved mistakes and, if there are none, what was measured to differ."""
    frames = [replace(pair.theirs, seconds=pair.trusted.seconds) for pair in pairs]
    if causes := unintended(judge(replace(snapshot, frames=frames), replay).causes, lesson):
        return causes, []
    views = differences.views_of(frames, [pair.trusted for pair in pairs], replay)
    if causes := list(differences.mistakes_in(views)):
        return causes, []
    return [], list(differences.in_the_picture(views))


def mark_causes(
    rows: list[Row], theirs: Frame, article: Frame, causes: list[Cause], replay: Replay
) -> None:
    """`rows` are all the calls that led to one frame. Of those for one value, the last counts."""
    last_rows = {_subject(row): row for row in rows}
    for draw in theirs.draws:  # a page's calls come without their lines
        places = {name: attribute.place for name, attribute in draw.attributes.items()}
        for name, place in {**places, **draw.set_at, "draw": draw.place}.items():
            if name in last_rows and not last_rows[name].place:
                last_rows[name].place = place

    proved = list(_uniforms_that_mend(theirs, article, replay))
    if not pixels.measure(_background(theirs), _background(article)).matches:
        proved.append("clearColor")
    for name, row in last_rows.items():
        if row.mark == "differs" and name in proved:
            row.mark = "cause"

    for row in rows:
        stack = [place[:2] for place in (row.place, *row.place.callers)] if row.place else []
        for cause in causes:
            if row.mark in ("differs", "cause") and cause.place and cause.place[:2] in stack:
                row.mark, row.place = "cause", cause.place


def same_on_one_driver(draws: list[Draw], others: list[Draw], replay: Replay) -> bool:
    try:
        return pixels.measure(_redrawn(others, replay), _redrawn(draws, replay)).matches
    except ReplayError:
        return False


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
    """The uniform or attribute that a call sets, or else what it does."""
    function, *arguments = row.call
    if function.startswith(("uniform", "vertexAttribPointer")) and arguments:
        return str(arguments[0])
    return "draw" if function.startswith("draw") else str(function)


def _background(frame: Frame) -> Pixels:
    return over_white(as_bytes(np.array([[frame.background]])))


def _redrawn(draws: list[Draw], replay: Replay) -> Pixels:
    _, _, width, height = _REDRAWN
    picture: Pixels = np.zeros((height, width, 4), np.uint8)
    for draw in draws:
        [colours] = replay.at_pixels(replace(draw, viewport=_REDRAWN), [COLOUR], _REDRAWN)
        picture = np.where(present(colours), as_bytes(colours), picture)
    return picture
