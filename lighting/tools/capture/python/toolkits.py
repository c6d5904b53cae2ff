"""A thin adapter for glfw and one for pygame, which tell a Session of windows, swaps and polls."""

import ctypes
import math
import os
import sys
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from types import SimpleNamespace
from typing import Any, NoReturn

from lighting.tools.capture import FRAMES_A_SECOND
from lighting.tools.capture.python.clock import Clock
from lighting.tools.capture.python.glfw_stand_in import GlfwStandIn
from lighting.tools.capture.python.session import Session
from lighting.tools.capture.python.spies import install

_IS_HEADLESS = os.environ.get("PYOPENGL_PLATFORM") == "egl"
if _IS_HEADLESS:
    from lighting.tools.gpu.egl import Context, Wishes

NoContext = Callable[[tuple[int, int], str], NoReturn]  # takes the version wanted, and the cause
_PLATFORM, _NULL_PLATFORM = 0x50003, 0x60005  # an older pyGLFW has no names for them


def _after(first: Callable[[], object], function: Callable[..., Any]) -> Callable[..., Any]:
    def both(*arguments: Any, **named: Any) -> Any:
        first()
        return function(*arguments, **named)

    return both


class GlfwAdapter:
    """With a display, the script gets GLFW's own context, in a hidden window.

    With none, GLFW's null platform has windows, monitors and callbacks, and EGL makes the context.
    """

    def __init__(self, session: Session, no_context: NoContext, glfw: Any) -> None:
        self._session = session
        self._no_context = no_context
        self._glfw = real = SimpleNamespace(**vars(glfw))
        self._hints: dict[int, int] = {}
        self._contexts: dict[int | None, Context] = {}  # by the window's address
        self._current: Any = None
        self._is_started = False
        warnings.simplefilter("ignore", glfw.GLFWError)
        ignored = "swap_interval show_window focus_window maximize_window set_window_monitor"
        polls = "poll_events wait_events wait_events_timeout"
        functions = {
            **GlfwStandIn(session.clock).functions(),
            **dict.fromkeys(ignored.split(), lambda *_, **__: None),
            **dict.fromkeys(polls.split(), lambda *_, **__: session.on_poll()),
            "init": self._init,
            "window_hint": self._window_hint,
            "create_window": self._create_window,
            "swap_buffers": lambda window: session.on_swap(),
            "window_should_close": self._should_close,
            "destroy_window": _after(session.close, real.destroy_window),
            "terminate": _after(session.close, real.terminate),
        }
        if _IS_HEADLESS:
            functions["make_context_current"] = self._make_current
            functions["get_current_context"] = lambda: self._current
            functions["set_window_size"] = self._set_window_size
        install({glfw: functions})

    def _init(self) -> Any:
        self._is_started = True
        if _IS_HEADLESS:
            self._glfw.init_hint(_PLATFORM, _NULL_PLATFORM)
        return self._glfw.init()

    def _should_close(self, window: Any) -> Any:
        return self._session.is_closing or self._glfw.window_should_close(window)

    def _window_hint(self, hint: int, value: int) -> None:
        if self._is_started:  # GLFW takes none before
            self._hints[hint] = int(value)
        self._glfw.window_hint(hint, value)

    def _create_window(self, width: int, height: int, title: str, monitor: Any, share: Any) -> Any:
        glfw, hint = self._glfw, self._hints.get
        version = hint(glfw.CONTEXT_VERSION_MAJOR, 1), hint(glfw.CONTEXT_VERSION_MINOR, 0)
        glfw.window_hint(glfw.VISIBLE, _IS_HEADLESS)  # a script may rest until it has focus
        if _IS_HEADLESS:
            glfw.window_hint(glfw.CLIENT_API, glfw.NO_API)
        window = glfw.create_window(width, height, title, None, share)
        if not self._is_started:  # then it fails by the script's own doing
            return window
        if not window:
            self._no_context(version, os.fsdecode(glfw.get_error()[1] or "GLFW"))
        if _IS_HEADLESS:
            is_core = hint(glfw.OPENGL_PROFILE) == glfw.OPENGL_CORE_PROFILE
            wishes = Wishes(version, is_core, hint(glfw.DEPTH_BITS) != 0, hint(glfw.SAMPLES, 0))
            shared = self._contexts.get(_address(share))
            try:
                self._contexts[_address(window)] = Context(wishes, shared)
            except RuntimeError as error:
                self._no_context(version, str(error))
        self._session.open(partial(glfw.get_framebuffer_size, window), hint(glfw.DOUBLEBUFFER) != 0)
        return window

    def _make_current(self, window: Any) -> None:
        self._current = window
        if window:
            self._contexts[_address(window)].make_current(self._glfw.get_framebuffer_size(window))

    def _set_window_size(self, window: Any, width: int, height: int) -> None:
        self._glfw.set_window_size(window, width, height)
        self._make_current(self._current)


def _address(window: Any) -> int | None:
    return ctypes.cast(window, ctypes.c_void_p).value


def adapt_pygame(session: Session, no_context: NoContext, pygame: Any) -> None:
    """SDL makes the context, in a hidden window or with its offscreen driver."""
    display, event, clock = pygame.display, pygame.event, session.clock
    real_set_mode, real_load = display.set_mode, pygame.image.load
    real_poll, real_peek = event.poll, event.peek

    def set_mode(size: Any = (0, 0), flags: int = 0, depth: int = 0, *_: Any, **__: Any) -> Any:
        session.close()
        hidden = flags & ~(pygame.FULLSCREEN | pygame.SHOWN) | pygame.HIDDEN
        try:
            surface = real_set_mode(size, hidden, depth)
        except pygame.error as error:
            no_context(_version_wanted(pygame), str(error))
        if flags & pygame.OPENGL:
            session.open(display.get_window_size, bool(flags & pygame.DOUBLEBUF))
        return surface

    def on_poll() -> None:
        session.on_poll()
        if session.is_closing and display.get_init() and not real_peek(pygame.QUIT):
            event.post(event.Event(pygame.QUIT))

    def delay(milliseconds: int) -> int:
        clock.sleep(milliseconds / 1000)
        return milliseconds

    def load_image(file: Any, *rest: Any, **named: Any) -> Any:
        sys.audit("open", file, "r", os.O_RDONLY)  # as Python would, if SDL did not open it
        return real_load(file, *rest, **named)

    for name in "get", "pump", "peek":
        setattr(event, name, _after(on_poll, getattr(event, name)))
    event.poll = event.wait = _after(on_poll, lambda *_, **__: real_poll())
    display.set_mode = set_mode
    display.flip = display.update = lambda *_: session.on_swap()
    display.quit = _after(session.close, display.quit)
    pygame.quit = _after(session.close, pygame.quit)
    pygame.image.load = load_image
    pygame.time.get_ticks = lambda: math.ceil(clock.read() * 1000)
    pygame.time.wait = pygame.time.delay = delay
    pygame.time.Clock = pygame.Clock = type("Clock", (_PygameClock,), {"clock": clock})


def _version_wanted(pygame: Any) -> tuple[int, int]:
    with suppress(pygame.error):
        wanted = pygame.display.gl_get_attribute
        return wanted(pygame.GL_CONTEXT_MAJOR_VERSION), wanted(pygame.GL_CONTEXT_MINOR_VERSION)
    return 1, 0


class _PygameClock:
    clock: Clock

    def __init__(self) -> None:
        self._last_seconds = self.clock.seconds
        self._milliseconds = 0

    def tick(self, framerate: float = 0) -> int:
        if framerate:
            self.clock.sleep(self._last_seconds + 1 / framerate - self.clock.seconds)
        self._milliseconds = max(round((self.clock.seconds - self._last_seconds) * 1000), 1)
        self._last_seconds = self.clock.seconds
        return self._milliseconds

    def get_time(self) -> int:
        return self._milliseconds

    def get_fps(self) -> float:
        return 1000 / self._milliseconds if self._milliseconds else FRAMES_A_SECOND

    tick_busy_loop = tick
    get_rawtime = get_time
