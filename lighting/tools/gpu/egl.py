"""OpenGL contexts on Linux with no display. A pbuffer is their default framebuffer."""

from contextlib import suppress
from ctypes import pointer
from typing import Any, NamedTuple

from OpenGL import EGL
from OpenGL.EGL.EXT.device_base import eglQueryDevicesEXT
from OpenGL.EGL.EXT.platform_base import eglGetPlatformDisplayEXT
from OpenGL.EGL.EXT.platform_device import EGL_PLATFORM_DEVICE_EXT
from OpenGL.error import Error

_MAX_DEVICES = 16
_CORE, _COMPATIBILITY = 1, 2  # EGL's bits for the profiles


class Wishes(NamedTuple):
    version: tuple[int, int] = (3, 3)
    is_core: bool = True
    has_depth: bool = False  # and stencil
    samples: int = 0


class Context:
    def __init__(self, wishes: Wishes, shared: "Context | None" = None) -> None:
        """On the first device that has one. EGL lists those in hardware first."""
        devices, count = (EGL.EGLDeviceEXT * _MAX_DEVICES)(), EGL.EGLint()
        eglQueryDevicesEXT(_MAX_DEVICES, devices, pointer(count))
        wanted = {
            EGL.EGL_CONTEXT_MAJOR_VERSION: wishes.version[0],
            EGL.EGL_CONTEXT_MINOR_VERSION: wishes.version[1],
            EGL.EGL_CONTEXT_OPENGL_PROFILE_MASK: _CORE if wishes.is_core else _COMPATIBILITY,
        }
        other = shared._handle if shared else None
        for device in devices[: count.value]:
            with suppress(Error):  # with PyOpenGL's checks on, failures are raised
                self._display = display = eglGetPlatformDisplayEXT(
                    EGL_PLATFORM_DEVICE_EXT, device, None
                )
                EGL.eglInitialize(display, None, None)
                EGL.eglBindAPI(EGL.EGL_OPENGL_API)
                self._config = _config(display, wishes)
                self._handle: Any = EGL.eglCreateContext(
                    display, self._config, other, _list(wanted)
                )
                if self._handle:
                    self._surfaces: dict[tuple[int, int] | None, Any] = {None: None}
                    return
        raise RuntimeError("EGL has no device that offers it")

    def make_current(self, size: tuple[int, int] | None = None) -> None:
        """With no size, it has no default framebuffer."""
        if size and size not in self._surfaces:
            wanted = _list({EGL.EGL_WIDTH: size[0], EGL.EGL_HEIGHT: size[1]})
            self._surfaces[size] = EGL.eglCreatePbufferSurface(self._display, self._config, wanted)
        EGL.eglMakeCurrent(self._display, self._surfaces[size], self._surfaces[size], self._handle)

    def close(self) -> None:
        EGL.eglMakeCurrent(self._display, None, None, None)
        EGL.eglTerminate(self._display)


def _config(display: Any, wishes: Wishes) -> Any:
    """As GLFW does, it settles for fewer samples than were asked for."""
    configs, count = (EGL.EGLConfig * 1)(), EGL.EGLint()
    for samples in range(max(wishes.samples, 0), -1, -1):
        wanted = {
            EGL.EGL_SURFACE_TYPE: EGL.EGL_PBUFFER_BIT,
            EGL.EGL_RENDERABLE_TYPE: EGL.EGL_OPENGL_BIT,
            EGL.EGL_ALPHA_SIZE: 8,  # of those that have it, RGBA8 comes first
            EGL.EGL_DEPTH_SIZE: 24 if wishes.has_depth else 0,
            EGL.EGL_STENCIL_SIZE: 8 if wishes.has_depth else 0,
            EGL.EGL_SAMPLES: samples,
        }
        EGL.eglChooseConfig(display, _list(wanted), configs, 1, pointer(count))
        if count.value:
            break
    return configs[0]


def _list(attributes: dict[int, int]) -> Any:
    numbers = [number for pair in attributes.items() for number in pair]
    return (EGL.EGLint * (len(numbers) + 1))(*numbers, EGL.EGL_NONE)
