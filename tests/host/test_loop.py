"""The loop and the player, on a stepped clock."""

import pytest

from lighting.host.loop import AnimationLoop
from lighting.lab.player import Player


def test_a_callback_runs_once_with_the_frames_time():
    loop, seen = AnimationLoop(), []
    loop.request_animation_frame(seen.append)
    loop.request_animation_frame(seen.append)
    loop.step(16)
    loop.step(33)
    assert seen == [16, 16]
    assert loop.idle


def test_a_request_made_in_a_frame_waits_for_the_next():
    loop, seen = AnimationLoop(), []
    loop.request_animation_frame(lambda _: loop.request_animation_frame(seen.append))
    loop.step(1)
    assert seen == []
    loop.step(2)
    assert seen == [2]


def test_cancelling_works_within_a_frame_and_ignores_old_ids():
    loop, seen = AnimationLoop(), []
    first = loop.request_animation_frame(lambda _: loop.cancel_animation_frame(second))
    second = loop.request_animation_frame(seen.append)
    loop.step(1)
    loop.cancel_animation_frame(first)
    assert seen == []


@pytest.mark.parametrize("fps", [5, 30, 60, 144])
def test_speed_does_not_depend_on_the_frame_rate(fps):
    loop = AnimationLoop()
    player = Player(loop, lambda: None, seconds=0, turning=True)
    for frame in range(3 * fps + 1):
        loop.step(5000 + frame * 1000 / fps)
    assert player.seconds == pytest.approx(3)
    assert player.fps == fps


def test_a_pause_sleeps_and_resuming_does_not_jump():
    loop = AnimationLoop()
    player = Player(loop, lambda: None, seconds=0, turning=True)
    loop.step(0)
    loop.step(100)
    player.set_turning(False)
    loop.step(200)
    assert loop.idle
    player.set_turning(True)
    loop.step(60_000)
    assert player.seconds == pytest.approx(0.1)
    loop.step(60_050)
    assert player.seconds == pytest.approx(0.15)


def test_a_step_pauses_and_draws_one_frame():
    loop, drawn = AnimationLoop(), []
    player = Player(loop, lambda: drawn.append(player.seconds), seconds=1, turning=True)
    player.step(1)
    loop.step(0)
    loop.step(500)
    assert drawn == [1 + 1 / 60]
