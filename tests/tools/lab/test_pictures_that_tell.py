"""The moment of a split, the inset, and paint."""

from contextlib import closing

import numpy as np
import pytest

from lighting.tools.lab.overlays import GREEN, YELLOW
from lighting.tools.lab.settings import Settings
from lighting.tools.lab.stage import Stage
from tests.support import SHADERS, rgb


def halves(picture):
    """Without the labels, the captions and the divider."""
    width = picture.shape[1] // 2
    return picture[30:-30, 4 : width - 4], picture[30:-30, width + 4 : -4]


@pytest.mark.parametrize(
    "options",
    [
        "point --split",
        "directional --split",
        "point --beside point-stale --shape torus",
        "point --split --normal-matrix model --stretch 1.4,1,0.7",
    ],
)
def test_with_no_moment_two_canvases_look_solid_and_differ(lighting, tmp_path, options):
    assert lighting(f"render {options} -o a.png").returncode == 0
    left, right = halves(rgb(tmp_path / "a.png"))
    on_object = (right != right[0, 0]).any(axis=2)
    assert (abs(left - right).max(axis=2) > 30)[on_object].mean() > 0.25
    for half in left, right:
        darker, lighter = np.percentile(half[on_object].max(axis=1), [10, 90])
        assert lighter - darker > 40


def test_a_moment_that_is_given_is_kept(lighting, tmp_path):
    lighting("render point --split --time 0 -o a.png")
    assert np.array_equal(*halves(rgb(tmp_path / "a.png")))


@pytest.mark.parametrize(
    ("pixel", "orbit"), [((540, 300), (0, 0)), ((300, 510), (0, 0)), ((510, 540), (180, 0))]
)
def test_the_inset_shows_the_true_angle(gl, pixel, orbit):
    with closing(Stage(Settings("point", size=(900, 900), probe=pixel, orbit=orbit))) as stage:
        inset = stage.picture(0)[:210, -210:, :3].astype(int)
        angle = stage.probe.angle

    def shaft(colour):
        """The direction, in degrees from up, of the line that holds most of its pixels."""
        y, x = np.nonzero((abs(inset - colour) < 40).all(axis=2))
        turns = np.radians(np.arange(180))
        across = np.round(np.outer(np.cos(turns), x) + np.outer(np.sin(turns), y) + 300)
        counts = [np.convolve(np.bincount(row), np.ones(5)).max() for row in across.astype(int)]
        return np.argmax(counts)

    assert shaft(GREEN) == pytest.approx(0, abs=3)
    assert shaft(YELLOW) == pytest.approx(angle, abs=3)


def line_of(file, text):
    lines = (SHADERS / file).read_text().split("\n")
    return next(number for number, line in enumerate(lines, 1) if text in line)


@pytest.mark.parametrize(
    ("own", "other"), [("worldNormal =", "staleNormal ="), ("cosine =", "cosine =")]
)
def test_paint_covers_both_sides_each_with_its_own_shaders_value(picture, own, other):
    paint = ("vert", line_of("point.vert", own))
    left, right = halves(picture("point", seconds=5, split=True, paint=paint))
    assert (right == picture("point", seconds=5, paint=paint)[30:-30, 4:-4]).all()
    paint = ("vert", line_of("point-stale.vert", other))
    assert (left == picture("point-stale", seconds=5, paint=paint)[30:-30, 4:-4]).all()
