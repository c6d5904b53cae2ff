"""Our side of a comparison: a lesson on a canvas, with its calls traced."""

from lighting.compare.trace import Traced, Tracer
from lighting.gl.context import check_errors
from lighting.gl.glsl import Shaders
from lighting.host.canvas import Canvas
from lighting.lessons import Lesson
from lighting.lessons.scene import Demo, Scene


class Port:
    def __init__(self, lesson: Lesson, shaders: Shaders, scene: Scene, samples: int | None) -> None:
        self.lesson, self.scene = lesson, scene
        self.canvas = Canvas(scene.size, samples)
        self._tracer = Tracer()

        def set_up() -> tuple[Demo, list[Traced]]:
            with self._tracer.recording() as calls:
                return lesson.set_up(shaders, scene), calls

        self._demo, self.setup = self.canvas.load(set_up)

    def trace_change(self, scene: Scene) -> list[Traced]:
        self.canvas.buffer.resize(scene.size)
        self.canvas.make_current()
        with self._tracer.recording() as calls:
            self._demo.on_change(scene)
        return calls

    def trace_frame(self, seconds: float) -> list[Traced]:
        with self._tracer.recording() as calls:
            self.canvas.begin_frame()
            self._demo.draw(seconds)
        check_errors()
        return calls

    def close(self) -> None:
        self.canvas.close()
