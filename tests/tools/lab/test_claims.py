"""Each claim of the articles, as the lab shows it."""

import json
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lighting.tools.capture.names import NAMES
from lighting.tools.capture.python.lesson import Lesson
from lighting.tools.capture.snapshot import Attribute
from lighting.tools.errors import LightingError
from lighting.tools.lab.meshes.shapes import mesh_for, with_shape
from lighting.tools.lab.overlays import GREEN, MAX_ARROWS, YELLOW, arrow_triangles
from lighting.tools.lab.probe_text import as_text
from lighting.tools.lab.settings import NORMAL_MATRICES, NORMALS, SHAPES, Settings
from lighting.tools.lab.stage import Stage
from tests.support import edit


def probe(lesson, pixel, **options):
    with closing(Stage(Settings(lesson, probe=pixel, **options))) as stage:
        stage.draw(stage.settings.seconds)
        return stage.probe


def between(low, high):
    return st.integers(round(low * 100), round(high * 100)).map(lambda hundredths: hundredths / 100)


def vectors(low, high):
    return st.tuples(*[between(low, high)] * 3)


@pytest.mark.parametrize("lesson", NAMES)
@settings(max_examples=12)
@given(
    seconds=between(0, 12),
    light=vectors(-3, 3).filter(lambda light: max(map(abs, light)) > 1.8),
    stretch=vectors(0.4, 1.6),
    move=vectors(-0.2, 0.2),
    orbit=st.tuples(between(-180, 180), between(-40, 40)),
    shape=st.sampled_from(SHAPES),
    normals=st.sampled_from((None, *NORMALS)),
    matrix=st.sampled_from(NORMAL_MATRICES),
    samples=st.sampled_from((0, 4)),
    seed=st.integers(0, 999),
)
def test_the_prediction_is_what_gl_draws(gl, lesson, matrix, seed, **options):
    chosen = Settings(lesson, normal_matrix=None if lesson == "point-stale" else matrix, **options)
    with closing(Stage(chosen)) as stage:
        plain = stage.picture(chosen.seconds)[..., :3].astype(int)
        on_object = np.argwhere((plain != plain[0, 0]).any(axis=2)[1:-1, 1:-1]) + 1
        for y, x in [(5, 5), *np.random.default_rng(seed).choice(on_object, 5).tolist()]:
            stage.show(replace(chosen, probe=(x, y)))
            stage.draw(chosen.seconds)
            assert stage.probe.drawn == plain[y, x].tolist()
            # An edge between two faces of nearly one colour still blends them, with samples.
            contrast = abs(plain[y - 1 : y + 2, x - 1 : x + 2] - plain[y, x]).max()
            if contrast <= 4 and (chosen.samples == 0 or stage.probe.verdict != "edge"):
                assert abs(plain[y, x] - stage.probe.predicted).max() <= 1
            assert stage.probe.verdict != "differs"


def test_probe_json_against_numbers_worked_out_apart(lighting):
    found = json.loads(lighting("probe point-per-fragment 150 100 --size 301x301 --json").stdout)
    assert found["hit"]
    assert found["normal"] == pytest.approx([0, 1, 0], abs=1e-6)
    x, y, z = found["position"]
    assert (x, y) == pytest.approx((z, 0.5), abs=1e-5)  # the middle column of the top face
    to_light = np.array([1 - x, 0.6, 1.2 - z]) / np.linalg.norm([1 - x, 0.6, 1.2 - z])
    assert found["to_light"] == pytest.approx(to_light, abs=1e-5)
    assert found["dot"] == pytest.approx(np.cos(np.radians(found["angle"])))
    assert found["drawn"] == pytest.approx(
        np.array([0.08, 0.5, 1]) * (0.36 + to_light[1]) * 255, abs=1
    )


def test_per_vertex_lessons_show_three_corners_that_blend_to_the_pixel(gl):
    found = probe("point", (180, 100))
    weights = np.array([corner.weight for corner in found.corners])
    assert weights.sum() == pytest.approx(1)
    assert weights @ [corner.position for corner in found.corners] == pytest.approx(found.position)
    assert weights @ [corner.colour for corner in found.corners] == pytest.approx(
        found.drawn, abs=1.5
    )


def test_a_miss_predicts_the_background(gl):
    for lesson, colour in ("point", 255), ("directional", 51):
        found = probe(lesson, (0, 0))
        assert (found.hit, found.predicted, found.drawn) == (False, [colour] * 3, [colour] * 3)


def test_only_the_articles_own_shaders_get_a_prediction(gl, shaders):
    edit(shaders / "directional.frag", "void main", "// my comment\n\n  void  main")
    assert probe("directional", (220, 170), shaders=shaders).verdict == "agrees"
    edit(shaders / "directional.frag", "vec4(1.0, 0.0, 0.0", "vec4(0.0, 1.0, 0.0")
    green = probe("directional", (220, 170), shaders=shaders)
    assert (green.verdict, green.predicted, green.diffuse) == ("unpredicted", None, None)
    assert green.drawn[1] > 0
    assert green.angle == probe("directional", (220, 170)).angle
    assert "predicted " not in as_text(green)


def test_the_prediction_follows_the_uniforms(gl):
    uniforms = ("u_LightColor", (1, 0.5, 0, 1)), ("u_AmbientColor", (0, 0, 0.2, -0.5))
    assert probe("point", (180, 100), uniforms=uniforms).verdict == "agrees"


@pytest.mark.parametrize("light", [(0, 0, 0), (0, 0.5, 0), (0.1, 0.2, 0.3)])
@pytest.mark.parametrize("lesson", ["point", "point-per-fragment"])
def test_a_bulb_inside_or_on_the_surface(gl, lesson, light):
    found = probe(lesson, (170, 95), light=light, show=("light",))
    assert found.verdict == "agrees"
    assert found.dot <= 1e-6


def test_a_bulb_on_a_vertex_is_refused(gl):
    with pytest.raises(LightingError, match="on a vertex"):
        probe("point", (1, 1), light=(0.5, 0.5, 0.5))


def test_the_split_shows_the_mistake_left_and_the_fix_right(picture):
    below_labels = slice(40, None)
    for lesson, matrix, left in (
        ("point", None, picture("point-stale", seconds=5)),
        ("point-stale", None, picture("point-stale", seconds=5)),
        ("point", "none", picture("point", seconds=5, normal_matrix="none")),
    ):
        both = picture(lesson, seconds=5, split=True, normal_matrix=matrix)
        assert (both[below_labels, :296] == left[below_labels, :296]).all()
        assert (both[below_labels, 304:] == picture("point", seconds=5)[below_labels, 4:]).all()
        assert (both[:40, :296] != 255).any()
        assert (both[:, 299:301] != 255).all()  # the divider
        assert (both[:40, :300] != both[:40, 300:]).any()
    assert probe("point", (120, 180), seconds=6, split=True).drawn == [0, 0, 0]
    assert probe("point", (420, 180), seconds=6, split=True).drawn[2] > 150


def test_only_the_inverse_transpose_keeps_normals_square_to_a_stretched_surface(gl):
    def angle(matrix, **options):
        return probe("point", (130, 180), seconds=1, normal_matrix=matrix, **options).surface_angle

    assert angle("inverse-transpose", stretch=(1.6, 1, 0.7)) == pytest.approx(90, abs=1e-3)
    assert angle("model", stretch=(1.6, 1, 0.7)) < 70
    assert angle("model") == pytest.approx(90, abs=1e-3)
    assert angle("none") == pytest.approx(60, abs=1e-3)


def test_the_stretch_is_along_the_worlds_axes_about_the_centre(gl):
    found = probe("directional", (210, 140), seconds=0.7, shape="sphere", stretch=(1.5, 0.6, 1.2))
    radius = np.linalg.norm((np.array(found.position) - (0, 0, -0.5)) / (1.5, 0.6, 1.2))
    assert radius == pytest.approx(0.5, abs=0.003)


def test_translation_leaves_the_shading_alone(picture):
    here, there = (
        picture("directional", seconds=0.7, samples=0, move=(x, 0, -x)) for x in (0, 0.2)
    )
    assert (here != there).any()
    assert set(np.unique(here[..., 0])) <= set(np.unique(there[..., 0]))


@pytest.mark.parametrize("lesson", ["directional", "point"])
def test_a_cubes_normals_flat_and_summed(gl, lesson):
    cube = Lesson(lesson).scene
    rows = cube.vertices if cube.indices is None else cube.vertices[cube.indices]
    assert (with_shape(cube, "cube", "flat").vertices == rows).all()
    summed = with_shape(cube, "cube", "smooth").vertices
    assert summed[:, -3:] == pytest.approx(summed[:, :3] * 2 / 3**0.5, abs=1e-6)
    assert 30 < probe("point", (150, 146), normals="smooth").surface_angle < 45  # near a corner


@pytest.mark.parametrize("shape", ["sphere", "torus"])
def test_round_shapes_fit_the_unit_cube_and_their_summed_normals_are_the_true_ones(shape):
    own, summed = (mesh_for(shape, kind) for kind in (None, "smooth"))
    assert abs(own.positions).max() == pytest.approx(0.5)
    assert summed.normals[summed.indices] == pytest.approx(own.normals[own.indices], abs=0.02)
    assert (
        60
        < len(arrow_triangles(Attribute.of(own.positions), own.indices.reshape(-1, 3)))
        <= MAX_ARROWS
    )


def where(image, colour):
    return np.argwhere((abs(image - colour) < 30).all(axis=2))


def test_arrows_show_the_normals_that_the_shader_uses(picture):
    def arrows(lesson, seconds):
        return {tuple(p) for p in where(picture(lesson, seconds=seconds, show=("normals",)), GREEN)}

    assert arrows("point", 0) == arrows("point-stale", 0) != set()
    assert len(arrows("point", 1.5) & arrows("point-stale", 1.5)) < 0.6 * len(arrows("point", 1.5))


@pytest.mark.parametrize("light", [None, (2, 2, 2), (1.3, 1.3, 1.3), (-50, 3, 0), (0, -9, 0)])
def test_the_bulb_can_always_be_found(picture, light):
    assert len(where(picture("point", light=light, show=("light",)), YELLOW)) > 30


@pytest.mark.parametrize("lesson", NAMES)
def test_with_the_lab_off_again_the_picture_is_the_originals(gl, lesson):
    plain = Settings(lesson)
    with closing(Stage(plain)) as stage:
        before = stage.picture(2)
        for changes in (
            {"show": ("normals", "light"), "probe": (150, 150)},
            {"split": True, "shape": "torus"},
            {"beside": "directional"},
            {
                "paint": (
                    "vert",
                    {"directional": 14, "point-stale": 15, "point": 17}.get(lesson, 16),
                )
            },
            {"uniforms": (("lightDirection", (1, 0, 0)), ("u_LightColor", (1, 0, 0, 1)))},
        ):
            stage.show(replace(plain, **changes))
            assert not np.array_equal(stage.picture(2), before)
            stage.show(plain)
            assert (stage.picture(2) == before).all()
