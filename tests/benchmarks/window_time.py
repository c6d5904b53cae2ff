"""Prints the median seconds for one unpaced frame of the real window, and for one probe click.

python -m tests.benchmarks.window_time LESSON [scene options]
"""

import statistics
import sys
import time
from contextlib import ExitStack, closing

from lighting.arguments import parse

from lighting.cli import prepare_process
from lighting.lab.options import settings_from


def median_seconds(action):
    """Of at least three runs, and as many more as fit in half a second."""
    times = []
    while len(times) < 3 or sum(times) < 0.5:
        start = time.perf_counter()
        action(len(times))
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def main():
    prepare_process(debug=False)
    from lighting.lab.app import App

    from lighting.gl import api as GL
    from lighting.lab.ui.screen import open_window

    def frame(number):
        app.loop.step(1000 + number * 100)
        GL.glFinish()

    def click(number):
        width, height = app.controls.settings.canvas_size
        app.controls.change(probe=(width // 2 + number % 9, height // 2))
        frame(number)

    settings = settings_from(parse(["run", *sys.argv[1:]]))
    with ExitStack() as stack:
        app = App(stack, stack.enter_context(closing(open_window(settings))), settings, False, None)
        frame(-1)
        turning = median_seconds(frame)
        app.player.set_turning(False)
        print(turning, median_seconds(click))


main()
