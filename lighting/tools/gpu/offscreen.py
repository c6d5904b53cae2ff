"""An OpenGL 3.3 context that needs no display."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from ctypes import pointer

from lighting.tools.errors import NoOpenGLError


@contextmanager
def offscreen_context(core: bool = True) -> Iterator[None]:
    with ExitStack() as stack:
        try:
            if sys.platform == "darwin":
                from OpenGL import CGL

                stack.enter_context(CGL.headless_context(profile="core3" if core else "legacy"))
            elif sys.platform == "win32":
                from OpenGL.WGL import offscreen

                stack.enter_context(
                    offscreen.headless_context(profile="core" if core else "compatibility")
                )
            else:
                _enter_egl(stack, core)
        except Exception as error:  # each platform and each missing library has its own kind
            cause = error if isinstance(error, RuntimeError) else "a library is missing"
            raise NoOpenGLError(cause) from error
        yield


def _enter_egl(stack: ExitStack, core: bool) -> None:
    from OpenGL import EGL
    from OpenGL.EGL.devices import devices
    from OpenGL.EGL.EXT.platform_base import eglGetPlatformDisplayEXT
    from OpenGL.EGL.EXT.platform_device import EGL_PLATFORM_DEVICE_EXT
    from OpenGL.error import Error

    config_wishes = (EGL.EGLint * 5)(
        *(EGL.EGL_SURFACE_TYPE, EGL.EGL_PBUFFER_BIT),
        *(EGL.EGL_RENDERABLE_TYPE, EGL.EGL_OPENGL_BIT),
        EGL.EGL_NONE,
    )
    compatible = EGL.EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT
    profile = EGL.EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT if core else compatible
    context_wishes = (EGL.EGLint * 7)(
        *(EGL.EGL_CONTEXT_MAJOR_VERSION, 3, EGL.EGL_CONTEXT_MINOR_VERSION, 3),
        *(EGL.EGL_CONTEXT_OPENGL_PROFILE_MASK, profile),
        EGL.EGL_NONE,
    )
    for device in sorted(devices(), key=lambda device: device.software):  # GPUs first
        configs, count = (EGL.EGLConfig * 1)(), EGL.EGLint()
        try:
            display = eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, device.handle, None)
            if not EGL.eglInitialize(display, None, None):
                continue
            stack.callback(EGL.eglTerminate, display)
            EGL.eglBindAPI(EGL.EGL_OPENGL_API)
            EGL.eglChooseConfig(display, config_wishes, configs, 1, pointer(count))
            context = EGL.eglCreateContext(display, configs[0], None, context_wishes)
            if context and EGL.eglMakeCurrent(display, None, None, context):
                stack.callback(EGL.eglMakeCurrent, display, None, None, None)
                return
        except Error:  # with PyOpenGL's checks on, failures are raised and not returned
            continue
    raise RuntimeError("EGL has no device that offers it")
