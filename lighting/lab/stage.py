"""Lessons on canvases, side by side on a white page. Every picture and window comes from here."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from lighting.errors import LightingError
from lighting.gl.glsl import Shaders
from lighting.host.canvas import Canvas
from lighting.host.framebuffer import Framebuffer, Pixels, Size
from lighting.host.painter import Painter
from lighting.host.shader_files import read_shaders
from lighting.lab.settings import Settings
from lighting.lab.views import View, views_for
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
        self.painter = Painter()
        self.probe: Probe | None = None
        self._page = Framebuffer(self.painter.context)
        self._canvases: list[Canvas] = []
        self._running: dict[Canvas, _Running] = {}
        self._drawn_seconds: float | None = None
        try:
            self.show(settings)
        except BaseException:
            self.close()
            raise

    @property
    def views(self) -> list[View]:
        return [self._running[canvas].view for canvas in self._canvases]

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
            samples = 0 if settings.samples == 1 else settings.samples
            self._canvases.insert(0, Canvas(settings.canvas_size, samples))
        for canvas, view in zip(self._canvases, views, strict=True):
            canvas.resize(view.scene.size)
            self._run(canvas, view, settings, reread_shaders)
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
        self._pictures = [canvas.resolve() for canvas in self._canvases]
        self._drawn_seconds = seconds

    def present(self, framebuffer: int, size: Size) -> None:
        self.painter.begin_page(framebuffer, size)
        for number, picture in enumerate(self._pictures):
            self.painter.place(picture, left=number * picture.size[0])

    def picture(self, seconds: float) -> Pixels:
        self._page.resize(self.settings.picture_size)
        self.draw(seconds)
        self.present(self._page.handle, self._page.size)
        return self._page.read()

    def close(self) -> None:
        self._keep_canvases(0)
        self.painter.close()

    def _keep_canvases(self, count: int) -> None:
        while len(self._canvases) > count:
            canvas = self._canvases.pop(0)  # the split's extra canvas is the left one
            self._running.pop(canvas, None)
            canvas.close()

    def _run(self, canvas: Canvas, view: View, settings: Settings, reread_shaders: bool) -> None:
        old = self._running.get(canvas)
        if old and old.view.lesson == view.lesson and not reread_shaders:
            shaders = old.shaders  # known to compile, whatever is on disk now
        else:
            shaders = read_shaders(view.lesson.name, settings.shaders)
        if old and old.shaders == shaders and old.view.scene.mesh is view.scene.mesh:
            canvas.make_current()
            old.demo.on_change(view.scene)
            old.view = view
        else:
            demo = canvas.load(lambda: view.lesson.set_up(shaders, view.scene))
            self._running[canvas] = _Running(view, shaders, demo)

    def _annotate(self, canvas: Canvas, number: int, seconds: float) -> None:
        # Imported here, so that the article's plain picture starts without them.
        from lighting.lab.overlays import Overlays
        from lighting.lab.probe import probe
        from lighting.lab.shading import Shading

        view, pixel = self._running[canvas].view, self.settings.probe
        shading = Shading(view, seconds)
        found = None
        if pixel and pixel[0] // canvas.size[0] == number:
            drawn = canvas.colour_at(pixel[0] % canvas.size[0], pixel[1])
            found = self.probe = probe(shading, pixel, drawn)
            canvas.bind()
        overlays = Overlays(self.painter, shading)
        if "normals" in self.settings.show:
            overlays.normals()
        if "light" in self.settings.show:
            overlays.light()
        if found:
            overlays.probe(found)
        if view.label:
            overlays.label(view.label)
