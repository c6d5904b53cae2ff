"""When the watch counts a shader as saved. The window asks it twenty times a second."""

import time

import pytest

from lighting.tools.watch import Watch


def answers(watch, looks):
    return [watch.saved() for _ in range(looks)]


def test_a_save_counts_once_at_the_second_look(shaders):
    watch = Watch(shaders.iterdir())
    assert not any(answers(watch, 3))
    (shaders / "point.frag").write_text("new")
    assert answers(watch, 4) == [False, True, False, False]


def test_a_save_while_the_files_were_in_use_counts(shaders):
    read_at = time.time_ns()
    time.sleep(0.02)  # a file's clock is coarse
    (shaders / "point.frag").write_text("new")
    assert answers(Watch(shaders.iterdir(), read_at), 2) == [True, False]


FIRST_HALVES = {"emptied": lambda path: path.write_text(""), "removed": lambda path: path.unlink()}


@pytest.mark.parametrize("first_half", FIRST_HALVES.values(), ids=FIRST_HALVES)
def test_a_save_that_stalls_halfway_is_waited_for(shaders, first_half):
    watch = Watch(shaders.iterdir())
    first_half(shaders / "point.frag")
    assert not any(answers(watch, 15))
    (shaders / "point.frag").write_text("new")
    assert answers(watch, 3) == [False, True, False]


@pytest.mark.parametrize("first_half", FIRST_HALVES.values(), ids=FIRST_HALVES)
def test_a_file_left_empty_or_removed_counts_in_the_end(shaders, first_half):
    watch = Watch(shaders.iterdir())
    first_half(shaders / "point.frag")
    assert answers(watch, 40).count(True) == 1
    (shaders / "point.vert").write_text("new")
    assert answers(watch, 2) == [False, True]
