"""Lessons on canvases, side by side on a white page. Every picture and window comes from here."""

from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from lighting.errors import LightingError
from lighting.gl.glsl import Shaders
from lighting.host.compositor import Compositor
from lighting.host.framebuffer import Framebuffer, Pixels
from lighting.host.painter import Painter
from lighting.host.shader_files import read_shaders
from lighting.lab.pane import Pane
from lighting.lab.settings import Settings
from lighting.lab.views import check_bulb, views_for

if TYPE_CHECKING:
    from lighting.lab.probe import Probe


class Stage:
    def __init__(self, settings: Settings) -> None:
        self.probe: Probe | None = None
        self.compositor = Compositor()
        self._page = Framebuffer(self.compositor.context)
        self._pixel = Framebuffer(self.compositor.context)
        self._panes: list[Pane] = []
        self._good_shaders: dict[str, Shaders] = {}  # by lesson; what is on disk may be broken
        self._unmarked: Settings | None = None  # what the panes are running
        self._drawn_seconds: float | None = None
        try:
            self.show(settings)
            for pane in self._panes:
                check_bulb(pane.view, settings.seconds)
        except BaseException:
            self.close()
            raise

    @cached_property
    def painter(self) -> Painter:
        return Painter()

    def show(self, settings: Settings) -> None:
        width, height = settings.picture_size
        if settings.probe and not (settings.probe[0] < width and settings.probe[1] < height):
            x, y = settings.probe
            raise LightingError(f"pixel {x}, {y} is outside the {width}x{height} picture")
        self._drawn_seconds = None
        unmarked = replace(settings, show=(), probe=None)
        if unmarked != self._unmarked:
            self._unmarked = None
            self._run(unmarked)
            self._unmarked = unmarked
        self.settings = settings

    def reload_shaders(self) -> None:
        """A pane whose shader is broken goes on with the last good one."""
        self._drawn_seconds = None
        self._good_shaders = {pane.view.lesson.name: pane.shaders for pane in self._panes}
        for pane in self._panes:
            pane.run(pane.view, read_shaders(pane.view.lesson.name, self.settings.shaders))
            self._good_shaders[pane.view.lesson.name] = pane.shaders

    def draw(self, seconds: float) -> None:
        if seconds == self._drawn_seconds:
            return
        self.probe = None
        marks = bool(self.settings.show or self.settings.probe or self.settings.split)
        for number, pane in enumerate(self._panes):
            pane.draw(seconds, for_marking=marks)
            if marks:
                self._mark(pane, number, seconds)
        self._drawn_seconds = seconds

    def present(self, framebuffer: int) -> None:
        """Show what was last drawn, in that framebuffer or, with 0, in the window."""
        for number, pane in enumerate(self._panes):
            self.compositor.place(pane.canvas.buffer, framebuffer, number * pane.view.scene.size[0])

    def picture(self, seconds: float) -> Pixels:
        self._page.resize(self.settings.picture_size)
        self.draw(seconds)
        self.present(self._page.handle)
        return self._page.read()

    def close(self) -> None:
        for pane in self._panes:
            pane.canvas.close()
        self.compositor.close()
        if "painter" in vars(self):
            self.painter.close()

    def _run(self, settings: Settings) -> None:
        views = views_for(settings)
        if len(self._panes) > len(views):
            self._panes.pop(0).canvas.close()  # the split's extra pane is the left one
        while len(self._panes) < len(views):
            self._panes.insert(0, Pane(settings.canvas_size, settings.samples))
        for pane, view in zip(self._panes, views, strict=True):
            name = view.lesson.name
            pane.run(view, self._good_shaders.get(name) or read_shaders(name, settings.shaders))
            self._good_shaders[name] = pane.shaders

    def _mark(self, pane: Pane, number: int, seconds: float) -> None:
        # Imported here, so that the article's plain picture starts without them.
        from lighting.lab.overlays import Overlays
        from lighting.lab.probe import probe
        from lighting.lab.shading import Shading

        shading, pixel, found = Shading(pane.view, seconds), self.settings.probe, None
        width, height = pane.view.scene.size
        if pixel and pixel[0] // width == number:
            # Slide the canvas along until the pixel lies on a framebuffer of 1 by 1.
            self._pixel.resize((1, 1))
            left, bottom = -(pixel[0] % width), pixel[1] + 1 - height
            self.compositor.place(pane.canvas.buffer, self._pixel.handle, left, bottom)
            found = self.probe = probe(shading, pixel, self._pixel.read()[0, 0, :3].tolist())
        self.painter.begin(pane.canvas.buffer)
        overlays = Overlays(self.painter, shading)
        if "normals" in self.settings.show:
            overlays.normals()
        if "light" in self.settings.show:
            overlays.light()
        if found:
            overlays.probe(found)
        if pane.view.label:
            overlays.label(pane.view.label)
