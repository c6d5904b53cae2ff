"""Each line's value, read from GL, against numpy: on generated shaders, and on awkward ones."""

import json
import random
from contextlib import closing

import numpy as np
import pytest

from lighting.tools.capture.replay import present, variant
from lighting.tools.capture.snapshot import Attribute, Draw, Elements, ShaderText
from lighting.tools.lab import line_values
from lighting.tools.lab.overlays import GREEN
from lighting.tools.lab.settings import Settings
from lighting.tools.lab.stage import Stage
from tests.support import ROOT, edit

CORNERS = np.array([(-1, -1, 0.3), (3, -1, -0.2), (-1, 3, 0.7)])
U = np.array([0.4, -0.7, 0.2], "f4")
HEADS = {
    "100": (
        "#version 100\nprecision highp float;",
        "attribute",
        "varying",
        "varying",
        "",
        "gl_FragColor",
    ),
    "120": ("#version 120\n", "attribute", "varying", "varying", "", "gl_FragColor"),
    "330": ("#version 330 core\n", "in", "out", "in", "layout(location = 0) out vec4 o;", "o"),
    "300 es": ("#version 300 es\nprecision highp float;", "in", "out", "in", "out vec4 o;", "o"),
}
FORMS = [
    ("({0} + {1})", lambda a, b: a + b),
    ("({0} * {1} * 0.5)", lambda a, b: a * b * 0.5),
    ("sin({0} - {1}.zxy)", lambda a, b: np.sin(a - b[[2, 0, 1]])),
    ("mix({0}, {1}, 0.25)", lambda a, b: a * 0.75 + b * 0.25),
    ("clamp(cross({0}, {1}), -1.0, 1.0)", lambda a, b: np.cross(a, b).clip(-1, 1)),
    ("cos(vec3(dot({0}, {1})))", lambda a, b: np.cos(np.full(3, a @ b))),
    ("max({0}, -abs({1}))", lambda a, b: np.maximum(a, -abs(b))),
]


def program(seed):
    """Lines of GLSL, and a function that works out the same: {line: value, or None if not run}."""
    rng, names, lines, steps = random.Random(seed), ["x", "u"], [], []
    for number in range(10):
        (text, apply), a, b = rng.choice(FORMS), rng.choice(names), rng.choice(names)
        kind = (
            rng.choice(["declare", "declare", "add", "branch", "loop", "helper"])
            if number
            else "declare"
        )
        target = f"v{number}" if kind in ("declare", "helper") else rng.choice(names[2:])
        value = text.format(a, b)
        lines.append(
            {
                "declare": f"vec3 {target} = {value};",
                "helper": f"vec3 {target} = halved({value});",
                "add": f"{target} += {value};",
                "branch": f"if ({a}.x > {b}.y + 0.0123) {target} = {value};",
                "loop": f"for (int i = 0; i < 3; i++) {target} = {value} * 0.3 + float(i) * 0.1;",
            }[kind]
        )
        if target not in names:
            names.append(target)
        steps.append((kind, target, apply, a, b))

    def evaluate(x):
        held, values = {"x": x, "u": U.astype(float)}, []
        for kind, target, apply, a, b in steps:
            if kind == "branch" and not held[a][0] > held[b][1] + 0.0123:
                values.append((target, None))
                continue
            for i in range(3 if kind == "loop" else 1):
                new = apply(held[a], held[b])
                changes = {
                    "helper": new / 2,
                    "add": held.get(target, 0) + new,
                    "loop": new * 0.3 + i * 0.1,
                }
                held[target] = changes.get(kind, new)
            values.append((target, held[target]))
        return values

    return lines, evaluate


def draw_of(vertex, fragment):
    attributes, elements = {"p": Attribute.of(CORNERS)}, Elements(4, 3)
    return Draw(
        ShaderText(vertex), ShaderText(fragment), attributes, {"u": U}, elements, (0, 0, 8, 8)
    )


def read(replay, draw, pixel=(2, 5)):
    triangle = np.arange(3)
    return line_values.by_line(replay, draw, triangle, pixel)[1]


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("dialect", HEADS)
def test_generated_shaders(replay, dialect, seed):
    head, attribute, out, varying, output, colour = HEADS[dialect]
    (vertex_lines, at_corner), (fragment_lines, at_pixel) = program(seed), program(seed + 100)
    helper = "uniform vec3 u; vec3 halved(in vec3 a) { return a / 2.0; } void main() {"
    vertex = [
        f"{head} {attribute} vec3 p; {out} vec3 x; {helper} x = p;",
        *vertex_lines,
        "gl_Position = vec4(p, 1.0); }",
    ]
    fragment = [
        f"{head} {varying} vec3 x; {output} {helper}",
        *fragment_lines,
        f"{colour} = vec4(v0, 1.0); }}",
    ]
    found = {
        (one.suffix, one.line, one.name): one.values
        for one in read(replay, draw_of("\n".join(vertex), "\n".join(fragment)))
    }

    right, up = (np.array([2.5, 5.5]) / 8 * 2) / 4
    pixel = CORNERS.T @ (1 - right - up, right, up)
    expected = [("vert", corner, at_corner(x)) for corner, x in enumerate(CORNERS)] + [
        ("frag", 0, at_pixel(pixel))
    ]
    for suffix, place, values in expected:
        for line, (name, value) in enumerate(values, 3):
            ours = found[suffix, line, name][place]
            assert ours is None if value is None else ours == pytest.approx(value, abs=1e-3)


@pytest.mark.parametrize(
    ("globals_", "body", "expected"),
    [
        ("", "float a = 1.0; { float a = 2.0; a++; } a *= 5.0;", [1, 2, 3, 5]),
        ("", "float a, b; a = b = 3.0;", [0, 0, 3, 3]),
        ("", "float a = 1.0; if (a > 0.0) discard; else a = 2.0; a = 3.0;", [1, 1, None, None]),
        ("void f() { discard; }", "f(); float a = 1.0;", [1, None]),
        ("", "float a = 1.0; if (a > 0.0) return; a = 2.0;", [1, None]),
        ("", "int n = 7; bool b = n > 3; ivec2 v = ivec2(n, -n);", [7, 1, [7, -7]]),
        ("", "mat2 m = mat2(1.0, 2.0, 3.0, 4.0); m[1].y = 9.0;", [[1, 2, 3, 4], 9]),
        ("struct S { float x; vec2 y; };", "S s = S(1.0, vec2(2.0)); s.y.x = 5.0;", [1, [2, 2], 5]),
        ("void f(out float a) { a = 4.0; }", "float b; f(b); float c = b;", [4, 0, 4]),
        (
            "#define TWICE(a) (a + a)\n#ifdef NO\nfloat gone = 1.0;\n#endif\n",
            "float a = TWICE(2.0);",
            [4],
        ),
        ("const float K = 2.0; float g = K * 3.0;", "", [2, 6]),
        (
            "float inverse(float x) { return 1.0 / x; }",
            "float smooth = inverse(4.0);",
            [4, 0.25, 0.25],
        ),
        (
            "float f(float x) {\nif (x > 1.0) return 5.0;\nfloat y = x * 2.0;\nreturn y; }",
            "float a = f(0.5); float b = f(3.0);",
            [3, 5, None, None, 1, 5],
        ),
        (
            "uniform sampler2D texture; uniform samplerCube sky;",
            "float a = texture2D(texture, vec2(0.0)).a * textureCube(sky, vec3(1.0), 1.0).a;",
            [1],
        ),
        ("", "vec2 at = gl_FragCoord.xy;", [[2.5, 5.5]]),
        (
            "",
            "float a = 0.0; for (int i = 0; i < 4; i++) { if (i == 2) break; a += 1.0; }",
            [0, 2, 2],
        ),
    ],
)
def test_awkward_shaders(replay, globals_, body, expected):
    vertex = "#version 100\nattribute vec3 p; void main() { gl_Position = vec4(p, 1.0); }"
    lines = body if "for" in body else body.replace("; ", ";\n")
    fragment = f"#version 100\nprecision highp float; {globals_}\nvoid main() {{\n{lines} }}"
    values = [
        one.values[0] for one in read(replay, draw_of(vertex, fragment)) if one.suffix == "frag"
    ]
    assert [None if one is None else np.squeeze(one).tolist() for one in values] == expected


def test_a_derivative_is_the_one_that_the_picture_used(replay):
    vertex = "#version 330\nin vec3 p; out vec3 x; void main() { x = p; gl_Position = vec4(p, 1); }"
    draw = draw_of(
        vertex, "#version 330\nin vec3 x; out vec4 o; void main() { float d = dFdx(x.x * x.x); }"
    )
    (slot,) = next(note.slots for note in variant(draw).notes if note.name == "d")
    whole = replay.at_pixels(draw, [slot], (0, 0, 8, 8))[0, ::-1, :, 0]
    assert present(whole).all()
    for x in 2, 3:
        assert read(replay, draw, (x, 5))[-1].values[0] == pytest.approx(whole[5, x])


def test_json_has_each_line_and_nan_stands_out(lighting, shaders):
    edit(
        shaders / "directional.frag",
        "vec3(0.3);",
        "vec3(0.3);\n    vec3 bad = normalize(lightDirection.xzx);",
    )
    output = lighting("probe directional 200 150 --json --shaders", shaders).stdout
    values = json.loads(output, parse_constant=pytest.fail)["values"]
    assert {
        "file": str(shaders / "directional.frag"),
        "line": 19,
        "name": "bad",
        "value": ["NaN"] * 3,
    } in values
    assert [one["corner"] for one in values if one["name"] == "gl_Position"] == [0, 1, 2]
    assert "elapsedTime" not in output  # GL has dropped it, and holds no value
    assert "NaN  <- not a number" in lighting("probe directional 200 150 --shaders", shaders).stdout


def test_what_follows_from_a_dropped_uniform_gets_no_made_up_value(lighting, shaders):
    edit(shaders / "directional.frag", "allLight * red", "vec4(worldNormal, 1.0)")
    names = {
        one["name"]
        for one in json.loads(
            lighting("probe directional 200 150 --json --shaders", shaders).stdout
        )["values"]
    }
    assert "worldNormal" in names
    assert not {"lightDirection", "worldToLight"} & names


def test_the_probe_and_the_arrows_use_this_shaders_normal(gl, shaders):
    def look(folder):
        settings = Settings("directional", 0.7, shaders=folder, probe=(195, 105))
        with (
            closing(Stage(settings)) as stage,
            closing(
                Stage(Settings("directional", 0.7, shaders=folder, show=("normals",)))
            ) as arrows,
        ):
            stage.draw(0.7)
            return stage.probe, (arrows.picture(0.7)[..., :3] == GREEN).all(axis=2)

    _, right_arrows = look(None)
    stale, stale_arrows = look(ROOT / "tests/cases/shaders/no-normal-matrix")
    assert stale.normal == pytest.approx([0, 0, 1])
    assert (stale.verdict, stale.predicted) == ("unpredicted", None)
    assert stale.surface_angle < 60
    assert 0 < (stale_arrows & right_arrows).sum() * 2 + 1 < right_arrows.sum()

    edit(shaders / "directional.frag", "dot(worldToLight, worldNormal)", "worldToLight.y")
    none, no_arrows = look(shaders)
    assert (none.normal, none.to_light, no_arrows.sum()) == (None, None, 0)
    assert "no arrows" in none.remark


def test_painting_a_line_is_what_gl_fragcolor_would_show(picture, shaders):
    options = {"seconds": 0.7, "samples": 0}
    painted = picture("directional", paint=("frag", 12), **options)
    edit(shaders / "directional.frag", "allLight * red", "vec4(worldNormal, 1.0)")
    assert (painted == picture("directional", shaders=shaders, **options))[:260].all()


@pytest.mark.parametrize(
    ("case", "lesson", "words"),
    [
        ("vec3-light-colour", "point", "`u_LightColor` is a vec3"),
        ("uniform-mat3", "directional", "`normalMatrix` is a mat3"),
        ("attr-renamed", "directional", "`aPosition` gets no data"),
        ("uniform-renamed", "directional", "`lightDir` is never set"),
    ],
)
def test_what_nothing_feeds_is_named_and_the_picture_is_drawn(lighting, case, lesson, words):
    result = lighting(f"render {lesson} -o a.png --shaders", ROOT / "tests/cases/shaders" / case)
    assert (result.returncode, words in result.stderr) == (0, True)


def test_set_feeds_any_uniform(picture):
    options = {"seconds": 0.7, "shaders": ROOT / "tests/cases/shaders/uniform-renamed"}
    fed = picture("directional", uniforms=(("lightDir", (0, -1, 0)),), **options)
    assert (fed == picture("directional", seconds=0.7)).all()
    assert (fed != picture("directional", **options)).any()
