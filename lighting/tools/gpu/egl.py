"""OpenGL contexts on Linux with no display. A pbuffer is their default framebuffer."""

from collections.abc import Iterator
from contextlib import suppress
from ctypes import pointer
from typing import Any, NamedTuple

from OpenGL.error import Error

_MAX_DEVICES = 16


class Wishes(NamedTuple):
    version: tuple[int, int] = (3, 3)
    is_core: bool = True
    depth_bits: int = 0
    stencil_bits: int = 0
    samples: int = 0


class Context:
    def __init__(self, wishes: Wishes, shared: "Context | None" = None) -> None:
        """On the first device that has one. Raises RuntimeError if none has."""
        from OpenGL import EGL

        self._egl: Any = EGL
        self._surface: Any = None
        self._size: tuple[int, int] | None = None
        for display in self._displays():
            self._display = display
            with suppress(Error):  # with PyOpenGL's checks on, failures are raised
                if self._create(wishes, shared):
                    return
        raise RuntimeError("EGL has no device that offers it")

    def make_current(self, size: tuple[int, int] | None = None) -> None:
        """With no size, it has no default framebuffer."""
        egl = self._egl
        if size and size != self._size:
            wanted = self._list({egl.EGL_WIDTH: size[0], egl.EGL_HEIGHT: size[1]})
            self._surface = egl.eglCreatePbufferSurface(self._display, self._config, wanted)
            self._size = size
        egl.eglMakeCurrent(self._display, self._surface, self._surface, self._handle)

    def close(self) -> None:
        self._egl.eglMakeCurrent(self._display, None, None, None)
        self._egl.eglTerminate(self._display)

    def _displays(self) -> Iterator[Any]:
        """One for each device. EGL lists those in hardware first."""
        from OpenGL.EGL.EXT.device_base import eglQueryDevicesEXT
        from OpenGL.EGL.EXT.platform_base import eglGetPlatformDisplayEXT
        from OpenGL.EGL.EXT.platform_device import EGL_PLATFORM_DEVICE_EXT

        devices, count = (self._egl.EGLDeviceEXT * _MAX_DEVICES)(), self._egl.EGLint()
        eglQueryDevicesEXT(_MAX_DEVICES, devices, pointer(count))
        for device in devices[: count.value]:
            yield eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, device, None)

    def _create(self, wishes: Wishes, shared: "Context | None") -> bool:
        egl = self._egl
        if not egl.eglInitialize(self._display, None, None):
            return False
        egl.eglBindAPI(egl.EGL_OPENGL_API)
        profile = egl.EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT
        wanted = self._list({
            egl.EGL_CONTEXT_MAJOR_VERSION: wishes.version[0],
            egl.EGL_CONTEXT_MINOR_VERSION: wishes.version[1],
            egl.EGL_CONTEXT_OPENGL_PROFILE_MASK: (
                egl.EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT if wishes.is_core else profile
            ),
        })  # fmt: skip
        self._config = self._choose_config(wishes)
        other = shared._handle if shared else None
        self._handle: Any = egl.eglCreateContext(self._display, self._config, other, wanted)
        return bool(self._handle)

    def _choose_config(self, wishes: Wishes) -> Any:
        """As GLFW does, it settles for fewer samples or bits than were asked for."""
        egl = self._egl
        configs, count = (egl.EGLConfig * 1)(), egl.EGLint()
        for samples in range(max(wishes.samples, 0), -1, -1):
            wanted = self._list({
                egl.EGL_SURFACE_TYPE: egl.EGL_PBUFFER_BIT,
                egl.EGL_RENDERABLE_TYPE: egl.EGL_OPENGL_BIT,
                egl.EGL_ALPHA_SIZE: 8,  # of those that have it, RGBA8 comes first
                egl.EGL_DEPTH_SIZE: 24 if wishes.depth_bits else 0,
                egl.EGL_STENCIL_SIZE: 8 if wishes.stencil_bits and wishes.depth_bits else 0,
                egl.EGL_SAMPLES: samples,
            })  # fmt: skip
            egl.eglChooseConfig(self._display, wanted, configs, 1, pointer(count))
            if count.value:
                break
        return configs[0]

    def _list(self, attributes: dict[int, int]) -> Any:
        numbers = [number for pair in attributes.items() for number in pair]
        return (self._egl.EGLint * (len(numbers) + 1))(*numbers, self._egl.EGL_NONE)
