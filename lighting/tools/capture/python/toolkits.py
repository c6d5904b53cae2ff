"""A thin adapter for glfw and one for pygame, which tell a Session of windows, swaps and polls."""

import ctypes
import math
import os
import sys
import warnings
from collections.abc import Callable, Mapping
from contextlib import suppress
from importlib.machinery import PathFinder
from types import ModuleType, SimpleNamespace
from typing import Any, NoReturn

from lighting.tools.capture import FRAMES_A_SECOND
from lighting.tools.capture.python.clock import Clock
from lighting.tools.capture.python.glfw_stand_in import GlfwStandIn
from lighting.tools.capture.python.session import Session, Window
from lighting.tools.capture.python.spies import install
from lighting.tools.gpu.egl import Context, Wishes

NoContext = Callable[[tuple[int, int], str], NoReturn]  # takes the version wanted, and the cause
_PLATFORM, _NULL_PLATFORM = 0x50003, 0x60005  # an older pyGLFW has no names for them


class OnImport:
    """Adapts modules as the program imports them, so that it loads only what it would anyway."""

    def __init__(self, session: Session, adapters: Mapping[str, Callable[[Any], object]]) -> None:
        self._session = session
        self._adapters = adapters

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        spec: Any = PathFinder.find_spec(name, path) if name in self._adapters else None
        if not (spec and spec.origin):
            return None
        load = spec.loader.exec_module

        def load_and_adapt(module: ModuleType) -> None:
            load(module)
            with self._session.watcher.reading():
                self._adapters[name](module)

        spec.loader.exec_module = load_and_adapt
        return spec


def _after(first: Callable[[], object], function: Callable[..., Any]) -> Callable[..., Any]:
    def both(*arguments: Any, **named: Any) -> Any:
        first()
        return function(*arguments, **named)

    return both


class GlfwAdapter:
    """The script gets GLFW's own window and context, and the window stays hidden."""

    _is_visible = False

    def __init__(self, glfw: Any, session: Session, no_context: NoContext) -> None:
        self._glfw = glfw
        self._session = session
        self._no_context = no_context
        self._real = SimpleNamespace(**vars(glfw))
        self._hints: dict[int, int] | None = None  # GLFW takes none before its init
        warnings.simplefilter("ignore", glfw.GLFWError)
        install({glfw: GlfwStandIn(session.clock).functions() | self._functions()})

    def _functions(self) -> dict[str, Any]:
        session, real = self._session, self._real
        ignored = ("swap_interval", "show_window", "focus_window", "set_window_monitor")
        polls = ("poll_events", "wait_events", "wait_events_timeout")
        return {
            **dict.fromkeys(ignored, lambda *_, **__: None),
            **dict.fromkeys(polls, lambda *_, **__: session.on_poll()),
            "init": self._init,
            "window_hint": self._window_hint,
            "create_window": self._create_window,
            "swap_buffers": lambda window: session.on_swap(),
            "window_should_close": self._should_close,
            "destroy_window": _after(session.close, real.destroy_window),
            "terminate": _after(session.close, real.terminate),
        }

    def _init(self) -> Any:
        self._hints = self._hints or {}
        return self._real.init()

    def _should_close(self, window: Any) -> Any:
        return self._session.is_closing or self._real.window_should_close(window)

    def _window_hint(self, hint: int, value: int) -> None:
        if self._hints is not None:
            self._hints[hint] = int(value)
        self._real.window_hint(hint, value)

    def _create_window(self, width: int, height: int, title: str, monitor: Any, share: Any) -> Any:
        if self._hints is None:
            return self._real.create_window(width, height, title, None, share)  # which fails
        glfw, hint = self._glfw, self._hints.get
        wishes = Wishes(
            version=(hint(glfw.CONTEXT_VERSION_MAJOR, 1), hint(glfw.CONTEXT_VERSION_MINOR, 0)),
            is_core=hint(glfw.OPENGL_PROFILE) == glfw.OPENGL_CORE_PROFILE,
            depth_bits=hint(glfw.DEPTH_BITS, 24),
            stencil_bits=hint(glfw.STENCIL_BITS, 8),
            samples=hint(glfw.SAMPLES, 0),
        )
        try:
            window = self._open((width, height, title, None, share), wishes)
        except RuntimeError as error:
            self._no_context(wishes.version, str(error))
        is_double_buffered = bool(hint(glfw.DOUBLEBUFFER, True))
        self._session.open(Window(lambda: glfw.get_framebuffer_size(window), is_double_buffered))
        return window

    def _open(self, arguments: tuple[Any, ...], wishes: Wishes) -> Any:
        self._real.window_hint(self._glfw.VISIBLE, self._is_visible)
        if window := self._real.create_window(*arguments):
            return window
        raise RuntimeError(os.fsdecode(self._glfw.get_error()[1] or "GLFW"))


class HeadlessGlfwAdapter(GlfwAdapter):
    """GLFW's null platform has windows, monitors and callbacks, but no context. EGL makes that."""

    _is_visible = True  # to nobody, but a script may rest until its window has the focus

    def _functions(self) -> dict[str, Any]:
        self._contexts: dict[int | None, Context] = {}  # by the window's address
        self._current: Any = None
        return super()._functions() | {
            "make_context_current": self._make_current,
            "get_current_context": lambda: self._current,
            "set_window_size": self._set_window_size,
            "maximize_window": lambda window: None,
        }

    def _init(self) -> Any:
        self._real.init_hint(_PLATFORM, _NULL_PLATFORM)
        return super()._init()

    def _open(self, arguments: tuple[Any, ...], wishes: Wishes) -> Any:
        self._real.window_hint(self._glfw.CLIENT_API, self._glfw.NO_API)
        window = super()._open(arguments, wishes)
        shared = self._contexts.get(_address(arguments[-1]))
        self._contexts[_address(window)] = Context(wishes, shared)
        return window

    def _make_current(self, window: Any) -> None:
        self._current = window
        if window:
            self._contexts[_address(window)].make_current(self._real.get_framebuffer_size(window))

    def _set_window_size(self, window: Any, width: int, height: int) -> None:
        self._real.set_window_size(window, width, height)
        self._make_current(self._current)


def _address(window: Any) -> int | None:
    return ctypes.cast(window, ctypes.c_void_p).value


def adapt_pygame(pygame: Any, session: Session, no_context: NoContext) -> None:
    """SDL makes the context, in a hidden window or with its offscreen driver."""
    display, event, clock = pygame.display, pygame.event, session.clock
    real_set_mode, real_poll, real_peek = display.set_mode, event.poll, event.peek

    def set_mode(size: Any = (0, 0), flags: int = 0, depth: int = 0, *_: Any, **__: Any) -> Any:
        session.close()
        hidden = flags & ~(pygame.FULLSCREEN | pygame.SHOWN) | pygame.HIDDEN
        try:
            surface = real_set_mode(size, hidden, depth)
        except pygame.error as error:
            no_context(_version_wanted(pygame), str(error))
        if flags & pygame.OPENGL:
            session.open(Window(display.get_window_size, bool(flags & pygame.DOUBLEBUF)))
        return surface

    def on_poll() -> None:
        session.on_poll()
        if session.is_closing and display.get_init() and not real_peek(pygame.QUIT):
            event.post(event.Event(pygame.QUIT))

    def delay(milliseconds: int) -> int:
        clock.sleep(milliseconds / 1000)
        return milliseconds

    polls = {name: _after(on_poll, getattr(event, name)) for name in ("get", "pump", "peek")}
    poll = _after(on_poll, lambda *_, **__: real_poll())
    install({
        pygame: {"quit": _after(session.close, pygame.quit)},
        display: {
            "set_mode": set_mode,
            "flip": session.on_swap,
            "update": lambda *_: session.on_swap(),
            "quit": _after(session.close, display.quit),
        },
        event: polls | {"poll": poll, "wait": poll},
        pygame.time: {
            "get_ticks": lambda: math.ceil(clock.read() * 1000),
            "wait": delay,
            "delay": delay,
            "Clock": type("Clock", (_PygameClock,), {"clock": clock}),
        },
    })  # fmt: skip
    if hasattr(pygame, "Clock"):  # as in pygame-ce
        pygame.Clock = pygame.time.Clock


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


def watch_toolkits(session: Session, no_context: NoContext, on_glut: Callable[[], None]) -> None:
    is_headless = os.environ.get("PYOPENGL_PLATFORM") == "egl"
    glfw_adapter = HeadlessGlfwAdapter if is_headless else GlfwAdapter
    # Many programs import GLUT and never use it, so only its window counts.
    windows = ("glutInitDisplayMode", "glutInitWindowSize", "glutCreateWindow")
    glut = {"glutInit": lambda *_: None, **dict.fromkeys(windows, lambda *_: on_glut())}
    adapters: dict[str, Callable[[Any], object]] = {
        "glfw": lambda module: glfw_adapter(module, session, no_context),
        "pygame": lambda module: adapt_pygame(module, session, no_context),
        "OpenGL.GLUT": lambda module: install({module: glut}),
    }
    sys.meta_path.insert(0, OnImport(session, adapters))
