"""In words, how an attempt differs from the article where neither is a mistake in itself."""

import math
from collections.abc import Iterator

import numpy as np

from lighting.tools.capture.snapshot import Draw
from lighting.tools.check.attempt import Attempt
from lighting.tools.check.proofs.colour import response
from lighting.tools.check.truth import field_of_view, turn_angle
from lighting.tools.check.verdict import numbers_text
from lighting.tools.vectors import Array, lengths

_VISIBLE = 1 / 255


def in_the_picture(theirs: Attempt, article: Attempt) -> Iterator[str]:
    """Each is measured, in GL, at the same moments."""
    background, its_background = (_shown(one.frames[-1].background) for one in (theirs, article))
    if not np.allclose(background, its_background, atol=_VISIBLE):
        yield _versus("the background", background, its_background)
    if not (theirs.truth and article.truth and len(theirs.draws) == len(article.draws)):
        return
    if not np.allclose(theirs.cameras, article.cameras, atol=2e-3):
        yield _camera(theirs.cameras, article.cameras)
    elif theirs.has_bulb != article.has_bulb:
        yield f"the light is {'a bulb' if theirs.has_bulb else 'a direction'}, unlike the article's"
    elif lengths(theirs.truth.lights[-1] - article.truth.lights[-1]) > 0.005:
        yield (
            "the bulb stands elsewhere"
            if theirs.has_bulb
            else "the light comes from another direction"
        )
    yield from _terms(theirs, article)


def _camera(cameras: list[Array], its_cameras: list[Array]) -> str:
    view, its_view = (math.degrees(field_of_view(one[-1])) for one in (cameras, its_cameras))
    turn, its_turn = (math.degrees(turn_angle(one[:2])) for one in (cameras, its_cameras))
    if abs(view - its_view) > 0.2:
        return f"the field of view is {view:.0f}°, and the article's {its_view:.0f}°"
    if abs(turn - its_turn) > 1.2:
        return f"it turns {turn:.1f}° while the article's cube turns {its_turn:.1f}°"
    return "the camera, or where the object stands, is not the article's"


def _terms(theirs: Attempt, article: Attempt) -> Iterator[str]:
    (away, side, full), (its_away, its_side, its_full) = (
        [response(one, cosine)[:3] for cosine in (-0.25, 0, 1)] for one in (theirs, article)
    )
    if not np.allclose(side, its_side, atol=_VISIBLE):
        yield _versus("the ambient term", side, its_side)
    if not np.allclose(full - side, its_full - its_side, atol=_VISIBLE):
        yield _versus("the diffuse term, at its fullest,", full - side, its_full - its_side)
    elif not np.allclose(away - side, its_away - its_side, atol=_VISIBLE):
        yield "a face turned from the light gets another shade than the article's sum gives it"
    dot, its_dot = theirs.roles.dot, article.roles.dot
    if dot and its_dot and dot.in_vertex_shader != its_dot.in_vertex_shader:
        stage = "vertex" if dot.in_vertex_shader else "fragment"
        yield f"it lights per {stage}, unlike the article"


def in_the_means(theirs: Draw, article: Draw) -> Iterator[str]:
    """For a picture that matches."""
    inputs, its_inputs = ({*draw.attributes, *draw.uniforms} for draw in (theirs, article))
    if inputs - its_inputs:
        yield f"its own names ({', '.join(sorted(inputs - its_inputs))})"
    for name in sorted(theirs.uniforms.keys() & article.uniforms.keys()):
        if (shape := theirs.uniforms[name].shape) != article.uniforms[name].shape:
            yield f"a {'mat' if len(shape) == 2 else 'vec'}{shape[0]} for {name}"
    shared = sorted(theirs.attributes.keys() & article.attributes.keys())
    tables = [draw.fetch(draw.elements.triangles) for draw in (theirs, article)]
    if any(
        tables[0][n].shape != tables[1][n].shape or not np.allclose(tables[0][n], tables[1][n])
        for n in shared
    ):
        yield "its vertices in another order"
    elif any(theirs.attributes[name].stride != article.attributes[name].stride for name in shared):
        yield "another layout of its buffers"


def _shown(premultiplied: tuple[float, ...]) -> Array:
    return np.array([min(part + 1 - premultiplied[3], 1) for part in premultiplied[:3]])


def _versus(what: str, value: Array, expected: Array) -> str:
    return f"{what} is {numbers_text(value)}, and the article's {numbers_text(expected)}"
