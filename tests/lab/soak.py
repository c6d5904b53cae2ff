"""Run by test_window.py. Prints the live GL objects and the memory in use, early and at the end.

A round is 100 frames of the real window, with a shader reload, a resize and a change of shape.
"""

import sys
from contextlib import ExitStack, closing
from pathlib import Path

import glfw
import psutil

from lighting.cli import prepare_process


def main(folder, rounds):
    prepare_process(debug=False)
    from lighting.gl import api as GL
    from lighting.lab.app import App
    from lighting.lab.layout import PANEL_POINTS, open_window
    from lighting.lab.settings import Settings

    kinds = ("Buffer", "Program", "Shader", "Texture", "Framebuffer", "Renderbuffer", "VertexArray")
    path = folder / "point.frag"
    good = path.read_text()
    with ExitStack() as stack:
        settings = Settings("point", size=(64, 64), shaders=folder)
        window = stack.enter_context(closing(open_window(settings)))
        app = App(stack, window, settings, False, None)
        for number in range(1, rounds + 1):
            for text in f"oops {number}", f"{good}// {number}":
                path.write_text(text)
                app.controls.reload_shaders()
            glfw.set_window_size(
                window.handle, PANEL_POINTS + 64 + number % 10 * 9, 64 + number % 5
            )
            app.controls.change(
                shape=("sphere", "torus", *["cube"] * 8)[number % 10], split=number % 2 == 1
            )
            for frame in range(100):
                if frame in (10, 15):
                    app.controls.toggle_overlay("normals")
                    app.controls.change(probe=(30, 30) if frame == 10 else None)
                app.loop.step((number * 100 + frame) * 1000 / 60)
                glfw.poll_events()
            if number in (20, rounds):
                names = range(1, 20 * rounds)
                objects = sum(
                    bool(getattr(GL, f"glIs{kind}")(name)) for kind in kinds for name in names
                )
                print(objects, psutil.Process().memory_info().rss)


main(Path(sys.argv[1]), int(sys.argv[2]))
