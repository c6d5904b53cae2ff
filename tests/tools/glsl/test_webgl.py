"""A shader is accepted here exactly when Chromium's WebGL 1 accepts it, and draws the same."""

from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from lighting.gl.shader_file import Source
from lighting.tools.capture.python.lesson import Lesson, LessonError
from lighting.tools.capture.python.runner import Runner
from tests.support import ROOT, chromium_page
from tests.tools.glsl.corpus import CASES

LINKS = """pairs => {
  const gl = document.createElement("canvas").getContext("webgl");
  gl.getSupportedExtensions().forEach(name => gl.getExtension(name));
  return pairs.map(texts => {
    const program = gl.createProgram();
    [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].forEach((kind, i) => {
      const shader = gl.createShader(kind);
      gl.shaderSource(shader, texts[i]);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
    });
    gl.linkProgram(program);
    return gl.getProgramParameter(program, gl.LINK_STATUS);
  });
}"""


def refusal(lesson, vertex, fragment):
    shaders = Source("a.vert", vertex), Source("a.frag", fragment)
    try:
        Runner(lesson, replace(lesson.scene, shaders=shaders, size=(1, 1)), 0).close()
    except LessonError as error:
        return str(error)
    return None


def test_it_accepts_what_chromium_accepts(gl):
    with chromium_page() as page:
        accepted = dict(zip(CASES, page.evaluate(LINKS, list(CASES.values())), strict=True))
    assert 80 < sum(accepted.values()) < len(CASES) - 80
    lesson = Lesson("directional")
    ours = {case: refusal(lesson, *shaders) for case, shaders in CASES.items()}
    refused = [case for case, why in ours.items() if why and accepted[case]]
    assert [case for case in refused if "texture2DLodEXT" not in case] == []  # Mesa lacks that one
    assert [case for case, why in ours.items() if not why and not accepted[case]] == []
    assert [why for why in ours.values() if why and "Error:" in why and "macro" not in why] == []


@pytest.mark.parametrize(
    ("case", "cause"),
    [
        ("int-float", "directional.frag:18: no matching function"),
        ("no-precision", "directional.frag:4: No precision"),
        ("loop-nonconst", "directional.frag:19: WebGL 1 takes only loops"),
        ("precision-mismatch", "directional.frag:12: modelMatrix is mediump mat4 here, and highp"),
        ("varying-local", "directional.vert has no varying fragNormal"),
        ("v300", "directional.vert:1: #version 300 es is not WebGL 1"),
    ],
)
def test_a_refusal_has_its_file_line_and_cause(picture, case, cause):
    with pytest.raises(LessonError, match=cause):
        picture("directional", shaders=ROOT / "tests/cases/shaders" / case)


@pytest.mark.parametrize(
    "case", ["uninit", "uninit-if", "ifdef-gles-logic", "var-smooth", "ext-enable"]
)
def test_valid_webgl_draws_as_in_a_browser(picture, case):
    options = {"seconds": 0.7, "samples": 0}
    ours = picture("directional", shaders=ROOT / "tests/cases/shaders" / case, **options)
    assert (ours == picture("directional", **options)).all()


@pytest.mark.parametrize(
    ("globals_", "body"),
    [
        ("", "vec2 a, b = a + 0.5; float x = b.y;"),
        (
            "float g[2];",
            "float a[3]; for (int i = 0; i < 3; i++) a[i] += 0.25; float x = a[2] * 2.0 + g[1];",
        ),
        (
            "struct S { float v[2]; mat2 m; }; S g;",
            "S s; float x = s.v[1] + s.m[1][1] + g.v[0] + 0.5;",
        ),
        ("void f(out float a) { a += 0.5; }", "float x = 7.0; f(x);"),
        ("uniform float u; float g = u + 0.5;", "float x = g;"),
        (
            "uniform mediump float u;",
            "mediump float big = u + 4096.0; float x = (big + 0.5) - floor(big);",
        ),
    ],
)
def test_variables_start_at_zero_and_have_32_bits(gl, globals_, body):
    lesson = Lesson("directional")
    text = f"precision mediump float; {globals_}\nvoid main() {{ {body} gl_FragColor = vec4(x); }}"
    shaders = lesson.shaders()[0], Source("a.frag", text)
    with closing(Runner(lesson, replace(lesson.scene, shaders=shaders), 0)) as runner:
        assert np.abs(runner.take(0).pixels[150, 200] - 127.5).max() < 1
