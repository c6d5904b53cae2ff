"""The loop and the player, on a stepped clock."""

import pytest

from lighting.host.loop import Page
from lighting.tools.ui.controls import Player


def test_a_callback_runs_once_with_the_frames_time():
    loop, seen = Page(), []
    loop.request_animation_frame(seen.append)
    loop.request_animation_frame(seen.append)
    loop.step(16)
    loop.step(33)
    assert seen == [16, 16]
    assert loop.idle


def test_a_request_made_in_a_frame_waits_for_the_next():
    loop, seen = Page(), []
    loop.request_animation_frame(lambda _: loop.request_animation_frame(seen.append))
    loop.step(1)
    assert seen == []
    loop.step(2)
    assert seen == [2]


def test_cancelling_works_within_a_frame_and_ignores_old_ids():
    loop, seen = Page(), []
    first = loop.request_animation_frame(lambda _: loop.cancel_animation_frame(second))
    second = loop.request_animation_frame(seen.append)
    loop.step(1)
    loop.cancel_animation_frame(first)
    assert seen == []


@pytest.mark.parametrize("fps", [5, 30, 60, 144])
def test_speed_does_not_depend_on_the_frame_rate(fps):
    player = Player(seconds=0, turning=True)
    for frame in range(3 * fps + 1):
        player.advance(5 + frame / fps)
    assert player.seconds == pytest.approx(3)
    assert player.fps == fps


def test_resuming_does_not_jump_and_a_step_pauses():
    player = Player(seconds=0, turning=True)
    for now, turning in (0, True), (0.1, True), (0.2, False), (60, True), (60.05, True):
        if turning != player.turning:
            player.set_turning(turning)
        player.advance(now)
    assert player.seconds == pytest.approx(0.15)
    player.step(1)
    player.advance(70)
    assert player.seconds == pytest.approx(0.15 + 1 / 60)
