"""The steps that a blank copy leaves to type, and which of them a program still lacks."""

import re
from typing import TYPE_CHECKING, NamedTuple

from lighting.gl.shader_file import without_comments
from lighting.tools.messages import exercises as say

if TYPE_CHECKING:  # `copy` needs no OpenGL
    from lighting.tools.capture.snapshot import Draw

_DECLARATION = re.compile(r"\b(uniform|attribute|varying)\b[^;]*;")


class Step(NamedTuple):
    text: str
    needs: str = ""  # a name that the shader then reads, or the input that Python then sends


class Blank(NamedTuple):
    shader: str  # the file that does the sum
    main: str  # that file's `main`, with a gap for the steps
    normal: str  # the attribute
    shader_steps: list[Step]
    python_steps: list[Step]  # one for each "From the article" in the lesson


def blank_of(lesson: str) -> Blank:
    """In the reader's language."""
    if lesson == "directional":
        return Blank(
            "directional.frag",
            "{steps}\n\ngl_FragColor = vec4(1.0, 0.0, 0.0, 1.0);",
            "normal",
            [
                Step(say.REVERSE_LIGHT(), "lightDirection"),
                Step(
                    say.TRANSFORM_NORMAL(normal="fragNormal", matrix="normalMatrix"), "fragNormal"
                ),
                Step(say.CLAMPED_DOT(), "dot"),
                Step(say.SUM_AND_MULTIPLY()),
            ],
            [
                Step(say.FEED_NORMAL(), "normal"),
                Step(say.SEND_LIGHT(), "lightDirection"),
                Step(say.SEND_NORMAL_MATRIX(matrix="normalMatrix"), "normalMatrix"),
            ],
        )
    if lesson == "point-stale":
        normal = Step(say.NORMALISE(normal="a_Normal"), "a_Normal")
        return Blank(
            "point-stale.vert",
            "gl_Position = u_MvpMatrix * a_Position;\n\n{steps}\n\nv_Color = a_Color;",
            "a_Normal",
            _bulb_steps(normal, say.WAY_FROM(position="a_Position"), "v_Color"),
            [Step(say.TURN_MVP_MATRIX(), "u_MvpMatrix")],
        )
    send_matrices = [
        Step(say.SEND_MODEL_MATRIX(), "u_ModelMatrix"),
        Step(say.SEND_NORMAL_MATRIX(matrix="u_NormalMatrix"), "u_NormalMatrix"),
    ]
    if lesson == "point":
        normal = Step(say.TRANSFORM_NORMAL(normal="a_Normal", matrix="u_NormalMatrix"), "a_Normal")
        return Blank(
            "point.vert",
            "gl_Position = u_MvpMatrix * u_ModelMatrix * a_Position;\n\n"
            "{steps}\n\nv_Color = a_Color;",
            "a_Normal",
            _bulb_steps(normal, say.WAY_FROM_TURNED(), "v_Color"),
            send_matrices,
        )
    normal = Step(say.NORMALISE(normal="v_Normal"), "v_Normal")
    return Blank(
        "point-per-fragment.frag",
        "{steps}\n\ngl_FragColor = v_Color;",
        "a_Normal",
        _bulb_steps(normal, say.WAY_FROM(position="v_Position"), "gl_FragColor"),
        send_matrices,
    )


def _bulb_steps(normal: Step, way_to_bulb: str, result: str) -> list[Step]:
    return [
        normal,
        Step(way_to_bulb, "u_LightPosition"),
        Step(say.DIFFUSE_TERM(), "dot"),
        Step(say.SUM_OF_TERMS(result=result)),
    ]


def first_missing(blank: Blank, draws: list["Draw"]) -> Step | None:
    """`draws` are of one object, at several moments. Comments have no say."""
    draw = draws[-1]
    # A driver drops the normal for as long as nothing of it reaches the colour.
    if blank.normal in draw.vertex.text and blank.normal not in draw.attributes:
        shader = draw.vertex if blank.shader.endswith(".vert") else draw.fragment
        words = re.findall(r"\w+", _DECLARATION.sub("", without_comments(shader.text)))
        return next(step for step in blank.shader_steps if step.needs not in words)
    return next((step for step in blank.python_steps if _is_unsent(step.needs, draws)), None)


def _is_unsent(name: str, draws: list["Draw"]) -> bool:
    first = draws[0]
    if name in first.attributes:
        return first.attributes[name].is_unfed
    if name in first.uniforms and name.endswith("Matrix"):  # the set-up sends one that never turns
        return len({draw.uniforms[name].tobytes() for draw in draws if name in draw.uniforms}) == 1
    return name in first.unset
