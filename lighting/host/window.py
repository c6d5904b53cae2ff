"""A GLFW window with an OpenGL 3.3 core context, and the pacing of its frames."""

import os
import sys
import time
import warnings
from collections.abc import Callable

import glfw

from lighting.errors import LightingError
from lighting.host.loop import AnimationLoop

IDLE_SECONDS = 0.05  # Python sees Ctrl-C and saved files only when GLFW's wait returns
ON_WAYLAND = "Wayland" in str(glfw.get_version_string())  # each build speaks one protocol


class NoWindowError(LightingError):
    """No display, or none with OpenGL 3.3. Drawing offscreen may still work."""


class Window:
    """Sizes are in points, like CSS pixels, unless their name says pixels."""

    def __init__(self, title: str, size: tuple[int, int]) -> None:
        """It stays hidden until `show`, so that bad input flashes no window."""
        warnings.simplefilter("ignore", glfw.GLFWError)  # we ask for the error when it matters
        glfw.init_hint(glfw.COCOA_CHDIR_RESOURCES, False)
        if ON_WAYLAND and glfw.get_version() == (3, 4, 0):
            from lighting.host.wayland import lacks_seat

            if lacks_seat():
                raise NoWindowError("GLFW needs a Wayland compositor with a keyboard or a mouse")
        if not glfw.init():
            raise NoWindowError(_why_no_window())
        for hint, value in {
            glfw.CONTEXT_VERSION_MAJOR: 3,
            glfw.CONTEXT_VERSION_MINOR: 3,
            glfw.OPENGL_PROFILE: glfw.OPENGL_CORE_PROFILE,
            glfw.OPENGL_FORWARD_COMPAT: True,  # or macOS gives OpenGL 2.1
            glfw.SCALE_TO_MONITOR: True,
            glfw.VISIBLE: False,
            glfw.DEPTH_BITS: 0,  # the canvas has its own
            glfw.STENCIL_BITS: 0,
        }.items():
            glfw.window_hint(hint, value)
        self.title = title
        self.handle = glfw.create_window(*size, title, None, None)
        if not self.handle:
            reason = _why_no_window()
            glfw.terminate()
            raise NoWindowError(reason)
        glfw.make_context_current(self.handle)
        # Wayland never tears, and would block a hidden window's swap for good.
        glfw.swap_interval(0 if ON_WAYLAND else 1)
        modes = [glfw.get_video_mode(monitor) for monitor in glfw.get_monitors()]
        self._frame_seconds = 1 / (max((mode.refresh_rate for mode in modes), default=0) or 60)
        self._minimised = False
        glfw.set_window_iconify_callback(self.handle, self._on_minimise)

    def show(self) -> None:
        glfw.show_window(self.handle)
        self._measure()

    def on_damage(self, repaint: Callable[[], None]) -> None:
        """Call back when the window is uncovered, resized or moved to a screen of another scale."""

        def damaged(*_: object) -> None:
            self._measure()
            repaint()

        glfw.set_window_refresh_callback(self.handle, damaged)
        glfw.set_framebuffer_size_callback(self.handle, damaged)
        glfw.set_window_size_callback(self.handle, damaged)
        glfw.set_window_content_scale_callback(self.handle, damaged)

    def to_pixels(self, cursor_x: float, cursor_y: float) -> tuple[float, float]:
        """The cursor comes in points on macOS and Wayland, and in pixels elsewhere."""
        return cursor_x * self._pixels_per_cursor_unit, cursor_y * self._pixels_per_cursor_unit

    def run(self, loop: AnimationLoop, poll: Callable[[], None]) -> None:
        """Step `loop` in time with the screen until the window closes. `poll` runs now and then."""
        hidden_seconds = next_frame = next_poll = 0.0
        while not glfw.window_should_close(self.handle):
            now = time.perf_counter()
            if now >= next_poll:
                poll()
                next_poll = now + IDLE_SECONDS * 0.9
            if self._minimised or 0 in self.size_pixels:
                glfw.wait_events_timeout(IDLE_SECONDS)
                hidden_seconds += time.perf_counter() - now
            elif loop.idle:
                glfw.wait_events_timeout(IDLE_SECONDS)
            elif now < next_frame:  # vsync alone is not enough: some drivers ignore it
                time.sleep(next_frame - now)
                glfw.poll_events()
            else:
                next_frame = max(next_frame, now - self._frame_seconds / 2) + self._frame_seconds
                loop.step((now - hidden_seconds) * 1000)
                glfw.poll_events()

    def set_status(self, status: str) -> None:
        glfw.set_window_title(self.handle, f"{self.title} - {status}")

    def swap(self) -> None:
        glfw.swap_buffers(self.handle)

    def quit(self) -> None:
        """Safe in a callback, where destroying the window would crash."""
        glfw.set_window_should_close(self.handle, True)

    def close(self) -> None:
        glfw.poll_events()  # Wayland crashes on events that are still queued at exit
        glfw.terminate()

    def _measure(self) -> None:
        self.size_pixels: tuple[int, int] = glfw.get_framebuffer_size(self.handle)
        self.pixels_per_point: float = glfw.get_window_content_scale(self.handle)[0] or 1
        cursor_width = glfw.get_window_size(self.handle)[0]
        self._pixels_per_cursor_unit = self.size_pixels[0] / max(cursor_width, 1)

    def _on_minimise(self, _: object, minimised: int) -> None:
        self._minimised = bool(minimised)


def _why_no_window() -> str:
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY"))):
        return "there is no display"
    reason = os.fsdecode(glfw.get_error()[1] or "GLFW gave no reason")
    if ON_WAYLAND:
        reason += "; PYGLFW_LIBRARY_VARIANT=x11 tries X11"
    return reason
