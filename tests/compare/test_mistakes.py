"""Mistakes seeded in a copy of the source, and what `compare` says of each."""

import shutil

import numpy as np
import pytest

from lighting.compare.pixels import measure
from tests.support import ROOT, SHADERS, edit

NORMAL_MATRIX = "glm.transpose(glm.inverse(model))"
SHADERS_ONLY = "the state matches and the pixels do not: look at the shaders"
MISTAKES = [
    (
        "directional",
        NORMAL_MATRIX,
        "glm.inverse(model)",
        "normalMatrix is the transpose of the original's",
    ),
    ("directional", NORMAL_MATRIX, "model", "normalMatrix is the model matrix itself"),
    (
        "directional",
        "False, 4 * 6, 0)",
        "False, 4 * 3, 0)",
        "position: stride 12, the original has 24",
    ),
    ("directional", "4 * 6, 4 * 3)", "4 * 6, 0)", "normal: offset 0, the original has 12"),
    (
        "directional",
        "vec3(0, -1, 0)",
        "vec3(0, 1, 0)",
        "lightDirection is the negative of the original's",
    ),
    (
        "directional",
        "rotate(angle",
        "rotate(math.degrees(angle)",
        "its angle is in degrees where radians",
    ),
    (
        "directional",
        "rotate(angle",
        "rotate(math.radians(angle)",
        "its angle is in radians where degrees",
    ),
    ("directional", "glm.radians(90)", "90", "the original's 90.0: that is degrees where radians"),
    ("directional", "(width / height)", "(1)", "projectionMatrix has another aspect ratio"),
    (
        "directional",
        "GL.glEnable(GL.GL_DEPTH_TEST)",
        "",
        "the depth test is off, the original has it on",
    ),
    (
        "directional",
        "DEPTH_TEST)",
        "DEPTH_TEST); GL.glEnable(GL.GL_CULL_FACE)",
        "face culling is on",
    ),
    (
        "directional",
        "enable_vertex_attrib_array(normal)",
        "",
        "normal: enableVertexAttribArray is missing",
    ),
    ("directional", '"cameraMatrix"', '"cameraMatirx"', "cameraMatrix never reaches the shaders"),
    ("directional", "0, self.vertex_count)", "0, 30)", "it draws 30 vertices, the original 36"),
    ("directional", "GL.glDrawArrays(", "(", "nothing is drawn"),
    ("directional.frag", "-normalize", "normalize", SHADERS_ONLY),
    ("directional.frag", "AMBIENT = 0.3", "AMBIENT = 0.32", SHADERS_ONLY),
    (
        "point",
        "0.36, 0.36, 0.36",
        "0.38, 0.38, 0.38",
        "u_AmbientColor is [0.38, 0.38, 0.38, 1], the original has [0.36,",
    ),
    (
        "point",
        "glm.radians(degrees)",
        "degrees",
        "u_ModelMatrix is turned 28.1 degrees away from the original's: its angle is in degrees",
    ),
    (
        "point",
        "(a_normal, 3, 4 * 7)",
        "(a_normal, 3, 4 * 6)",
        "a_Normal: offset 24, the original has 28",
    ),
    ("point", "(0.08, 0.5, 1, 1)", "(0.8, 0.5, 1, 1)", "a_Color: vertex 0 is [0.8, 0.5, 1, 1]"),
    (
        "point-stale.vert",
        "dot(normalize(a_Normal), staleToLight)",
        "max(dot(normalize(a_Normal), staleToLight), 0.0)",
        SHADERS_ONLY,
    ),
]


@pytest.fixture
def seeded(lighting, tmp_path):
    """`python -m lighting` finds the copy, because it runs in the copy's folder."""
    shutil.copytree(ROOT / "lighting", tmp_path / "lighting")
    shutil.copytree(SHADERS, tmp_path / "lighting/shaders")

    def compare(file, old, new, lesson=None):
        edit(
            tmp_path / "lighting" / (f"shaders/{file}" if "." in file else f"lessons/{file}.py"),
            old,
            new,
        )
        return lighting("compare", lesson or file.partition(".")[0])

    return compare


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"), MISTAKES, ids=[f"{m[0]}: {m[2] or m[1]}" for m in MISTAKES]
)
def test_the_cause_is_named(seeded, file, old, new, cause):
    result = seeded(file, old, new)
    assert cause in result.stdout, result.stderr
    assert result.returncode == 1


def test_a_rotation_folded_into_the_camera_is_still_understood(seeded):
    result = seeded("point", "glm.radians(degrees)", "degrees", lesson="point-stale")
    assert (
        "u_MvpMatrix is turned 28.1 degrees away from the original's: its angle is in degrees"
        in result.stdout
    )


@pytest.mark.parametrize("mistake", ["glm.inverse(model)", "glm.transpose(model)"])
def test_mistakes_with_the_same_numbers_get_the_same_words(seeded, mistake):
    result = seeded("point", NORMAL_MATRIX, mistake)
    assert (
        "point: u_NormalMatrix is the transpose of the original's (first at frame 1)\n"
        in result.stdout
    )


def test_the_model_matrix_of_a_pure_rotation_is_no_mistake(seeded):
    assert seeded("point", NORMAL_MATRIX, "model").returncode == 0


def test_the_port_as_it_is_matches(lighting, tmp_path):
    result = lighting("compare")
    assert result.returncode == 0
    rows = [line.split() for line in result.stdout.splitlines()[1:5]]
    assert [row[1:4] for row in rows] == [[f"{n}/{n}", "same", "same"] for n in (10, 9, 9, 5)]
    assert (tmp_path / "out/compare/report.html").is_file()


def test_the_pixel_rule_at_its_limits():
    original = np.full((100, 100, 4), 100, np.uint8)
    original[:, 50:] = 200

    def matches(rows, column, change):
        port = original.copy()
        port[:rows, column, 1] += change
        return measure(original, port).matches

    assert matches(100, 10, 1)
    assert not matches(1, 10, 2)
    assert matches(5, 49, 100)
    assert not matches(6, 49, 100)
