"""A plain window for a lesson: what a browser does for a page that has a <canvas>."""

import os
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import glfw
from OpenGL import GL

from lighting.gl.shader_file import ShaderError
from lighting.host.loop import Page
from lighting.host.scene import Scene

IDLE_SECONDS = 0.05  # Python sees Ctrl-C only when GLFW's wait returns
ON_WAYLAND = "Wayland" in str(glfw.get_version_string())  # each build speaks one protocol


class NoWindowError(Exception):
    """No display, or none with OpenGL 3.3."""


def run(main: Callable[[Scene, Page], None], scene: Scene) -> None:
    """Open a window, call a lesson's `main`, and then its animation frames until Esc."""
    width, height = scene.size
    try:
        with open_window(scene.title, (2 * width, 2 * height), {glfw.SAMPLES: 4}) as window:
            _play(window, main, scene)
    except KeyboardInterrupt:
        pass
    except NoWindowError as reason:
        sys.exit(f"No window opened, because {reason}.")
    except ShaderError as error:
        sys.exit(str(error))


def _play(window: Any, main: Callable[[Scene, Page], None], scene: Scene) -> None:
    # A core context keeps attribute layouts in a vertex array object. WebGL 1 has one built in.
    GL.glBindVertexArray(GL.glGenVertexArrays(1))
    GL.glClearColor(1, 1, 1, 1)  # the white page, which shows through a canvas that sets none
    page = Page()
    main(scene, page)
    if page.idle:  # it drew once, in `main`
        glfw.swap_buffers(window)

    for seconds in frames(window):
        if glfw.get_key(window, glfw.KEY_ESCAPE):
            break
        size = glfw.get_framebuffer_size(window)  # pixels: on a HiDPI screen, not the window's size
        if size != scene.size:
            scene.size = size
            GL.glViewport(0, 0, *size)
            page.announce_change()
        if not page.idle:
            GL.glClear(GL.GL_DEPTH_BUFFER_BIT)  # a browser does this unseen
            page.step(seconds * 1000)
            glfw.swap_buffers(window)


@contextmanager
def open_window(title: str, size: tuple[int, int], hints: dict[int, int]) -> Iterator[Any]:
    """`canvas.getContext("webgl")`: a window whose OpenGL 3.3 core context is current."""
    warnings.simplefilter("ignore", glfw.GLFWError)  # we ask for the error when it matters
    glfw.init_hint(glfw.COCOA_CHDIR_RESOURCES, False)
    if not glfw.init():
        raise NoWindowError(_why_no_window())
    try:
        glfw.window_hint(glfw.CONTEXT_VERSION_MAJOR, 3)
        glfw.window_hint(glfw.CONTEXT_VERSION_MINOR, 3)
        glfw.window_hint(glfw.OPENGL_PROFILE, glfw.OPENGL_CORE_PROFILE)
        glfw.window_hint(glfw.OPENGL_FORWARD_COMPAT, sys.platform == "darwin")  # or it gives 2.1
        glfw.window_hint(glfw.SCALE_TO_MONITOR, True)
        for hint, value in hints.items():
            glfw.window_hint(hint, value)
        window = glfw.create_window(*size, title, None, None)
        if not window:
            raise NoWindowError(_why_no_window())
        glfw.make_context_current(window)
        # Wayland never tears, and would block a hidden window's swap for good.
        glfw.swap_interval(0 if ON_WAYLAND else 1)
        yield window
    finally:
        glfw.poll_events()  # Wayland crashes on events that are still queued at exit
        glfw.terminate()


def frames(window: Any) -> Iterator[float]:
    """The seconds so far, once for each refresh of the screen. Time stops while minimised."""
    modes = [glfw.get_video_mode(monitor) for monitor in glfw.get_monitors()]
    frame_seconds = 1 / (max((mode.refresh_rate for mode in modes), default=0) or 60)
    start = due = time.perf_counter()
    while not glfw.window_should_close(window):
        now = time.perf_counter()
        if glfw.get_window_attrib(window, glfw.ICONIFIED) or 0 in glfw.get_framebuffer_size(window):
            glfw.wait_events_timeout(IDLE_SECONDS)
            start += time.perf_counter() - now
            continue
        yield now - start
        # Vsync alone is not enough: some drivers ignore it, and a core would spin.
        due = max(due, now - frame_seconds / 2) + frame_seconds
        time.sleep(max(due - time.perf_counter(), 0))
        glfw.poll_events()


def _why_no_window() -> str:
    if sys.platform == "linux" and not (os.getenv("DISPLAY") or os.getenv("WAYLAND_DISPLAY")):
        return "there is no display"
    reason = os.fsdecode(glfw.get_error()[1] or "GLFW gave no reason")
    return f"{reason}; PYGLFW_LIBRARY_VARIANT=x11 tries X11" if ON_WAYLAND else reason
