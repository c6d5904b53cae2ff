"""What the window's controls do, with no window."""

import ctypes
import sys
from contextlib import closing
from types import SimpleNamespace

import pytest

from lighting.tools.lab import fonts
from lighting.tools.lab.settings import Settings
from lighting.tools.lab.sketch import lettering
from lighting.tools.lab.stage import Stage
from lighting.tools.ui.controls import Controls, Player
from tests.support import need


@pytest.fixture
def controls(gl):
    with closing(Stage(Settings("point", probe=(180, 100)))) as stage:
        controls = Controls(stage, Player(0, turning=False))
        controls.draw()
        yield controls


def test_the_probe_follows_its_point_as_the_camera_moves(controls):
    start = controls.stage.probe
    for _ in range(6):
        controls.orbit_by(11, 3)
        controls.zoom_by(0.5)
        controls.draw()
    assert abs(controls.stage.probe.pixel[0] - start.pixel[0]) > 20
    assert controls.stage.probe.position == pytest.approx(start.position, abs=0.01)


def test_switching_lessons_keeps_a_bulb_only_for_a_bulb(controls):
    controls.change(light=(2, 0, 0), no_ambient=True)
    controls.switch_lesson("point-per-fragment")
    assert (controls.scene.name, controls.settings.light) == ("point-per-fragment", (2, 0, 0))
    controls.switch_lesson("directional")
    assert (controls.scene.name, controls.settings.light) == ("directional", None)
    controls.press("R")
    assert controls.scene.name == "point"


def test_the_directional_light_hops_over_zero(controls):
    controls.switch_lesson("directional")
    for _ in range(20):
        controls.press("Y")
    assert controls.settings.light == (0, 0.05, 0)


def test_a_key_and_its_shift_undo_each_other_anywhere(controls):
    controls.change(light=(0.333, 5, -0.3))
    for key in "XYZ":
        controls.press(key, shift=key == "Z")
        controls.press(key, shift=key != "Z")
    assert controls.settings.light == (0.333, 5, -0.3)


def test_a_split_at_the_start_moves_to_where_the_two_differ(gl):
    for is_given in False, True:
        with closing(Stage(Settings("point", moment_is_given=is_given))) as stage:
            controls = Controls(stage, Player(0, turning=False))
            controls.press("S")
            assert (controls.player.seconds == 0) == is_given
            assert stage.canvas_size == (300, 300)


def test_chinese_is_lettered_with_the_systems_font():
    need("fc-list", "fontconfig")
    if not fonts.chinese_font():
        pytest.skip("needs a Chinese font: sudo apt install fonts-wqy-microhei")
    assert (lettering("法线", 20) != lettering("光照", 20)).any()  # two empty boxes would be equal


def test_on_windows_the_input_method_is_switched_off(gl_context, monkeypatch):
    from lighting.tools.ui.screen import leave_keys_alone

    calls = []
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(
        ctypes, "windll", SimpleNamespace(imm32=SimpleNamespace(ImmDisableIME=calls.append)), False
    )
    leave_keys_alone()
    assert calls == [0]
