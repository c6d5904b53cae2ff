"""The steps that a blank copy leaves to type, and which of them a program still lacks."""

import re
from typing import NamedTuple

from lighting.gl.shader_file import without_comments
from lighting.tools.messages import exercises as say
lazy from lighting.tools.capture.snapshot import Draw

_DECLARATION = re.compile(r"\b(uniform|attribute|varying)\b[^;]*;")
SHADER_STEPS = 4  # of each blank. The rest are one for each "From the article" in its Python.


class Step(NamedTuple):
    text: str
    needs: str = ""  # a name that the shader then reads, or the input that Python then sends


class Blank(NamedTuple):
    shader: str  # the file that does the sum
    unlit: str  # its last line, until the steps are typed
    steps: list[Step]


def blank_of(lesson: str) -> Blank:
    """In the reader's language."""
    if lesson == "directional":
        steps = [
            Step(say.REVERSE_LIGHT(), "lightDirection"),
            Step(say.TRANSFORM_NORMAL(normal="fragNormal", matrix="normalMatrix"), "fragNormal"),
            Step(say.CLAMPED_DOT(), "dot"),
            Step(say.SUM_AND_MULTIPLY()),
            Step(say.FEED_NORMAL(), "normal"),
            Step(say.SEND_LIGHT(), "lightDirection"),
            Step(say.SEND_NORMAL_MATRIX(matrix="normalMatrix"), "normalMatrix"),
        ]
        return Blank("directional.frag", "gl_FragColor = vec4(1.0, 0.0, 0.0, 1.0);", steps)

    terms = [Step(say.DIFFUSE_TERM(), "dot"), Step(say.SUM_OF_TERMS())]
    matrices = [
        Step(say.SEND_MODEL_MATRIX(), "u_ModelMatrix"),
        Step(say.SEND_NORMAL_MATRIX(matrix="u_NormalMatrix"), "u_NormalMatrix"),
    ]
    if lesson == "point-stale":
        normal = Step(say.NORMALISE(normal="a_Normal"), "a_Normal")
        way = Step(say.WAY_FROM(position="a_Position"), "u_LightPosition")
        turn = Step(say.TURN_MVP_MATRIX(), "u_MvpMatrix")
        return Blank("point-stale.vert", "v_Color = a_Color;", [normal, way, *terms, turn])
    if lesson == "point":
        normal = Step(say.TRANSFORM_NORMAL(normal="a_Normal", matrix="u_NormalMatrix"), "a_Normal")
        way = Step(say.WAY_FROM_TURNED(), "u_LightPosition")
        return Blank("point.vert", "v_Color = a_Color;", [normal, way, *terms, *matrices])
    normal = Step(say.NORMALISE(normal="v_Normal"), "v_Normal")
    way = Step(say.WAY_FROM(position="v_Position"), "u_LightPosition")
    return Blank(f"{lesson}.frag", "gl_FragColor = v_Color;", [normal, way, *terms, *matrices])


def first_missing(blank: Blank, draws: list[Draw]) -> Step | None:
    """`draws` are of one object, at several moments. Comments have no say."""
    draw = draws[-1]
    normal = "normal" if blank.shader == "directional.frag" else "a_Normal"
    # A driver drops the normal for as long as nothing of it reaches the colour.
    if normal in draw.vertex.text and normal not in draw.attributes:
        shader = draw.vertex if blank.shader.endswith(".vert") else draw.fragment
        words = re.findall(r"\w+", _DECLARATION.sub("", without_comments(shader.text)))
        return next(step for step in blank.steps if step.needs not in words)
    unsent = (step for step in blank.steps[SHADER_STEPS:] if _is_unsent(step.needs, draws))
    return next(unsent, None)


def _is_unsent(name: str, draws: list[Draw]) -> bool:
    first = draws[0]
    if name in first.attributes:
        return first.attributes[name].is_unfed
    if name in first.uniforms and name.endswith("Matrix"):  # the set-up sends one that never turns
        return len({draw.uniforms[name].tobytes() for draw in draws if name in draw.uniforms}) == 1
    return name in first.unset
