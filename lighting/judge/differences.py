"""In words, how an attempt differs from the article where neither is a mistake in itself."""

import math
from collections.abc import Iterator

import numpy as np

from lighting.capture.snapshot import Draw
from lighting.capture.vectors import Array, lengths
from lighting.judge.attempt import Attempt
from lighting.judge.proofs.colour import response
from lighting.judge.truth import is_perspective, turn_angle


def in_the_picture(theirs: Attempt, article: Attempt) -> Iterator[str]:
    """Each is measured, in GL, at the same moments."""
    if not np.allclose(
        _shown(theirs.frames[-1].background), _shown(article.frames[-1].background), atol=0.004
    ):
        yield _versus(
            "the background",
            _shown(theirs.frames[-1].background),
            _shown(article.frames[-1].background),
        )
    if not (theirs.truth and article.truth and len(theirs.draws) == len(article.draws)):
        return
    if not np.allclose(theirs.cameras, article.cameras, atol=2e-3):
        views = [_field_of_view(one.cameras[-1]) for one in (theirs, article)]
        turns = [math.degrees(turn_angle(one.cameras[:2])) for one in (theirs, article)]
        if abs(views[0] - views[1]) > 0.2:
            yield f"the field of view is {views[0]:.0f}°, and the article's {views[1]:.0f}°"
        elif abs(turns[0] - turns[1]) > 1.2:
            yield f"it turns {turns[0]:.1f}° while the article's cube turns {turns[1]:.1f}°"
        else:
            yield "the camera, or where the object stands, is not the article's"
    elif theirs.has_bulb != article.has_bulb:
        yield f"the light is {'a bulb' if theirs.has_bulb else 'a direction'}, and the article's is not"
    elif lengths(theirs.truth.lights[-1] - article.truth.lights[-1]) > 0.005:
        yield (
            "the bulb stands elsewhere"
            if theirs.has_bulb
            else "the light comes from another direction"
        )
    (ambient, full), (its_ambient, its_full) = (
        [response(one, c)[:3] for c in (0, 1)] for one in (theirs, article)
    )
    if not np.allclose(ambient, its_ambient, atol=0.004):
        yield _versus("the ambient term", ambient, its_ambient)
    if not np.allclose(full - ambient, its_full - its_ambient, atol=0.004):
        yield _versus("the diffuse term, at its fullest,", full - ambient, its_full - its_ambient)
    if (
        abs(
            response(theirs, -0.25)
            - response(theirs, 0)
            - response(article, -0.25)
            + response(article, 0)
        )[:3].max()
        > 0.004
    ):
        yield "a face turned from the light gets another shade than the article's sum gives it"
    if (
        theirs.roles.dot
        and article.roles.dot
        and theirs.roles.dot.in_vertex_shader != article.roles.dot.in_vertex_shader
    ):
        yield f"it lights per {'vertex' if theirs.roles.dot.in_vertex_shader else 'fragment'}, and the article does not"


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
    return np.minimum(np.add(premultiplied[:3], 1 - premultiplied[3]), 1)


def _field_of_view(camera: Array) -> float:
    if not is_perspective(camera):
        return 0
    return math.degrees(2 * math.atan(lengths(camera[3, :3]) / lengths(camera[1, :3])))


def _versus(what: str, value: Array, expected: Array) -> str:
    has, wanted = (
        ", ".join(f"{round(n, 3) + 0.0:g}" for n in one.tolist()) for one in (value, expected)
    )
    return f"{what} is ({has}), and the article's ({wanted})"
