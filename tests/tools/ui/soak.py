"""Run by test_window.py. Prints the live GL objects and the memory in use, early and at the end.

A round is some frames of the real window, with a shader reload, a resize and a change of shape.
"""

import sys
from contextlib import ExitStack
from pathlib import Path

import psutil

from lighting.tools.cli.process import prepare_process


def main(folder, rounds, frames):
    prepare_process()
    import glfw
    from OpenGL import GL

    from lighting.tools.lab.settings import Settings
    from lighting.tools.ui.app import App
    from lighting.tools.ui.screen import PANEL_POINTS

    kinds = ("Buffer", "Program", "Shader", "Texture", "Framebuffer", "Renderbuffer", "VertexArray")
    path = folder / "point.frag"
    good = path.read_text()
    with ExitStack() as stack:
        app = App(stack, Settings("point", size=(64, 64), shaders=folder), False)
        for number in range(1, rounds + 1):
            for text in f"oops {number}", f"{good}// {number}":
                path.write_text(text)
                app.controls.reload()
            shape = ("sphere", "torus", *["cube"] * 8)[number % 10]
            app.controls.change(shape=shape, split=number % 2 == 1)
            glfw.set_window_size(
                app.screen.window, PANEL_POINTS + 64 + number % 10 * 9, 64 + number % 5
            )
            for frame in range(frames):
                if frame in (10, 15):
                    app.controls.press("N")
                    app.controls.change(probe=(30, 30) if frame == 10 else None)
                app.frame((number * frames + frame) / 60)
                glfw.poll_events()
            if number in (10, rounds):
                names = range(1, 40 * rounds)
                objects = sum(
                    bool(getattr(GL, f"glIs{kind}")(name)) for kind in kinds for name in names
                )
                print(objects, psutil.Process().memory_info().rss)


main(Path(sys.argv[1]), *map(int, sys.argv[2:]))
