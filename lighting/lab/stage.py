"""Lessons on canvases, side by side on a white page. Every picture and window comes from here."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from lighting.errors import LightingError
from lighting.gl.glsl import Shaders
from lighting.host.canvas import Canvas
from lighting.host.compositor import Compositor
from lighting.host.framebuffer import Framebuffer, Pixels
from lighting.host.painter import Painter
from lighting.host.shader_files import read_shaders
from lighting.lab.settings import Settings
from lighting.lab.views import View, check_bulb, views_for
from lighting.lessons.scene import Demo

if TYPE_CHECKING:
    from lighting.lab.probe import Probe


@dataclass
class _Running:
    view: View
    shaders: Shaders
    demo: Demo


class Stage:
    def __init__(self, settings: Settings) -> None:
        self._compositor = Compositor()
        self.probe: Probe | None = None
        self._page = Framebuffer(self._compositor.context)
        self._pixel = Framebuffer(self._compositor.context)
        self._canvases: list[Canvas] = []
        self._running: dict[Canvas, _Running] = {}
        self._good_shaders: dict[str, Shaders] = {}  # by lesson; what is on disk may be broken
        self._drawn_seconds: float | None = None
        try:
            self.show(settings)
            for running in self._running.values():
                check_bulb(running.view, settings.seconds)
        except BaseException:
            self.close()
            raise

    @cached_property
    def painter(self) -> Painter:
        return Painter()

    def show(self, settings: Settings, reread_shaders: bool = False) -> None:
        """Take new settings. If a shader is broken, its canvas keeps what it was running."""
        width, height = settings.picture_size
        if settings.probe and not (settings.probe[0] < width and settings.probe[1] < height):
            x, y = settings.probe
            raise LightingError(f"pixel {x}, {y} is outside the {width}x{height} picture")
        views = views_for(settings)
        self._drawn_seconds = None
        self._keep_canvases(len(views))
        while len(self._canvases) < len(views):
            self._canvases.insert(0, Canvas(settings.canvas_size, settings.samples))
        for canvas, view in zip(self._canvases, views, strict=True):
            canvas.buffer.resize(view.scene.size)
            self._run(canvas, view, settings, reread_shaders)
        if reread_shaders:  # the lessons that are not on show may have changed too
            self._good_shaders = {r.view.lesson.name: r.shaders for r in self._running.values()}
        self.settings = settings

    def draw(self, seconds: float) -> None:
        if seconds == self._drawn_seconds:
            return
        self.probe = None
        for number, canvas in enumerate(self._canvases):
            canvas.begin_frame()
            self._running[canvas].demo.draw(seconds)
            if self.settings.show or self.settings.probe or self.settings.split:
                self._annotate(canvas, number, seconds)
        self._drawn_seconds = seconds

    def present(self, framebuffer: int) -> None:
        """Show what was last drawn, in that framebuffer or, with 0, in the window."""
        for number, canvas in enumerate(self._canvases):
            self._compositor.place(canvas.buffer, framebuffer, number * canvas.buffer.size[0])

    def picture(self, seconds: float) -> Pixels:
        self._page.resize(self.settings.picture_size)
        self.draw(seconds)
        self.present(self._page.handle)
        return self._page.read()

    def close(self) -> None:
        self._keep_canvases(0)
        self._compositor.close()
        if "painter" in vars(self):
            self.painter.close()

    def _keep_canvases(self, count: int) -> None:
        while len(self._canvases) > count:
            canvas = self._canvases.pop(0)  # the split's extra canvas is the left one
            self._running.pop(canvas, None)
            canvas.close()

    def _run(self, canvas: Canvas, view: View, settings: Settings, reread_shaders: bool) -> None:
        old = self._running.get(canvas)
        shaders = self._good_shaders.get(view.lesson.name)
        if reread_shaders or not shaders:
            shaders = read_shaders(view.lesson.name, settings.shaders)
        if old and old.shaders == shaders and old.view.scene.mesh is view.scene.mesh:
            canvas.make_current()
            old.demo.on_change(view.scene)
            old.view = view
        else:
            demo = canvas.load(lambda: view.lesson.set_up(shaders, view.scene))
            self._running[canvas] = _Running(view, shaders, demo)
            self._good_shaders[view.lesson.name] = shaders

    def _annotate(self, canvas: Canvas, number: int, seconds: float) -> None:
        # Imported here, so that the article's plain picture starts without them.
        from lighting.lab.overlays import Overlays
        from lighting.lab.probe import probe
        from lighting.lab.shading import Shading

        view, pixel = self._running[canvas].view, self.settings.probe
        shading = Shading(view, seconds)
        found = None
        width, height = view.scene.size
        if pixel and pixel[0] // width == number:
            # Slide the canvas along until the pixel lies on a framebuffer of 1 by 1.
            self._pixel.resize((1, 1))
            left, bottom = -(pixel[0] % width), pixel[1] + 1 - height
            self._compositor.place(canvas.buffer, self._pixel.handle, left, bottom)
            found = self.probe = probe(shading, pixel, self._pixel.read()[0, 0, :3].tolist())
        self.painter.begin(canvas.buffer)
        overlays = Overlays(self.painter, shading)
        if "normals" in self.settings.show:
            overlays.normals()
        if "light" in self.settings.show:
            overlays.light()
        if found:
            overlays.probe(found)
        if view.label:
            overlays.label(view.label)
