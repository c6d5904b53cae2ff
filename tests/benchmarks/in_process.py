"""Times that need no new process for each run. Prints seconds.

python -m tests.benchmarks.in_process calls LESSON
python -m tests.benchmarks.in_process probe LESSON [scene options]
"""

import statistics
import sys
import time
from contextlib import ExitStack, closing
from dataclasses import replace
from importlib import import_module

from lighting.tools.cli.arguments import parse
from lighting.tools.cli.process import prepare_process
from lighting.tools.lab.options import settings_from


def median_seconds(action, count):
    times = []
    for number in range(count):
        start = time.perf_counter()
        action(number)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def calls(name):
    """One frame on 8×8 pixels: the lesson's, the plain port's, and the lesson's in the lab."""
    from OpenGL import GL

    from lighting.host.loop import Page
    from lighting.tools.capture.python.lesson import Lesson
    from lighting.tools.capture.python.runner import Runner
    from tests.benchmarks import plain_port

    plain_port.open_window((8, 8), visible=False)
    lesson, page = Lesson(name), Page()
    scene = replace(lesson.scene, size=(8, 8))

    def of_the_lesson():
        GL.glBindVertexArray(GL.glGenVertexArrays(1))
        import_module(f"lighting.lessons.{name}").main(scene, page)
        return median_seconds(page.step, 1000)

    def in_the_lab():
        with closing(Runner(lesson, scene, 0)) as runner:
            return median_seconds(runner.draw, 200)

    contestants = (
        of_the_lesson,
        lambda: median_seconds(plain_port.set_up(name, (8, 8)), 1000),
        in_the_lab,
    )
    rounds = []
    for _ in range(7):
        page = Page()
        rounds.append([run() for run in contestants])
    return map(statistics.median, zip(*rounds, strict=True))


def probe(*words):
    """In the real window: the first click, later ones, and a turning frame with it and without."""
    from OpenGL import GL

    from lighting.tools.ui.app import App

    def frame(number):
        app.frame(number / 60)
        GL.glFinish()

    def click(number):
        app.controls.probe_at((300 + number % 9, 250))
        frame(0)

    with ExitStack() as stack:
        app = App(stack, settings_from(parse(["run", *words])), True)
        app.controls.tab = "Shader"
        median_seconds(frame, 4)
        times = median_seconds(click, 1), median_seconds(click, 15)
        assert app.controls.stage.probe.values
        app.controls.player.set_turning(True)
        count = 60 if times[1] < 0.02 else 7
        following = median_seconds(frame, count)
        app.controls.change(probe=None)
        return *times, following, median_seconds(frame, count)


prepare_process()
print(*{"calls": calls, "probe": probe}[sys.argv[1]](*sys.argv[2:]))
