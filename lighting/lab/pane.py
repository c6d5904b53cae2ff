"""One lesson running on one canvas, doing no more work than a change calls for."""

from lighting.gl.glsl import Shaders
from lighting.host.canvas import Canvas
from lighting.host.framebuffer import Size
from lighting.lab.views import View
from lighting.lessons.scene import Demo

_HEAVY_INDICES = 300_000  # from about here, copying a picture is quicker than drawing it again


class Pane:
    view: View
    shaders: Shaders

    def __init__(self, size: Size, samples: int | None) -> None:
        self.canvas = Canvas(size, samples)
        self._demo: Demo | None = None
        self._clean_seconds: float | None = None  # the moment on the canvas, if it bears no marks
        self._kept_seconds: float | None = None

    def run(self, view: View, shaders: Shaders) -> None:
        self._clean_seconds = self._kept_seconds = None
        self.canvas.buffer.resize(view.scene.size)
        if self._demo and shaders == self.shaders and view.scene.mesh is self.view.scene.mesh:
            self.canvas.make_current()
            self._demo.on_change(view.scene)
        else:
            self._demo = self.canvas.load(lambda: view.lesson.set_up(shaders, view.scene))
        self.view, self.shaders = view, shaders

    def draw(self, seconds: float, for_marking: bool) -> None:
        """Put the lesson's own picture on the canvas."""
        assert self._demo
        if seconds == self._kept_seconds:
            self.canvas.restore()
        elif seconds != self._clean_seconds:
            self.canvas.begin_frame()
            self._demo.draw(seconds)
            self._kept_seconds = None
        self._clean_seconds = None if for_marking else seconds
        if (
            for_marking
            and self._kept_seconds is None
            and len(self.view.scene.mesh.indices) > _HEAVY_INDICES
        ):
            self.canvas.keep()
            self._kept_seconds = seconds
