"""For each line of input, prints one contestant's seconds a frame, without antialiasing.

python -m tests.benchmarks.frame_time CONTESTANT LESSON WIDTH HEIGHT FRAMES

Each draws a whole cycle into a framebuffer of its own. An 8x8 canvas measures the calls, so the
driver is waited for once a round; at other sizes it is waited for after every frame.
"""

import sys
import time
from dataclasses import replace

contestant, lesson_name = sys.argv[1:3]
width, height, frames = map(int, sys.argv[3:])
size = (width, height)

if contestant in ("lighting", "floor"):
    from lighting.cli import prepare_process

    prepare_process(debug=False)

from OpenGL import GL  # noqa: E402

from tests.benchmarks import plain_port  # noqa: E402


def product():
    from lighting.gl.context import check_errors
    from lighting.host.canvas import Canvas
    from lighting.host.shader_files import read_shaders

    from lighting.lessons import LESSONS

    lesson = LESSONS[lesson_name]
    canvas = Canvas(size, samples=0)
    scene = replace(lesson.article, size=size)
    demo = canvas.load(lambda: lesson.set_up(read_shaders(lesson_name), scene))

    def draw(seconds):
        canvas.begin_frame()
        demo.draw(seconds)
        check_errors()

    return draw


def clear_and_draw_only(_seconds):
    GL.glClear(GL.GL_COLOR_BUFFER_BIT | GL.GL_DEPTH_BUFFER_BIT)
    if lesson_name == "point":
        GL.glDrawElements(GL.GL_TRIANGLES, 36, GL.GL_UNSIGNED_BYTE, None)
    else:
        GL.glDrawArrays(GL.GL_TRIANGLES, 0, 36)


def baseline():
    import moderngl

    from tests.benchmarks import moderngl_port

    context = moderngl.create_context()
    context.simple_framebuffer(size).use()
    if contestant == "moderngl":
        return moderngl_port.set_up(context, lesson_name, size)
    return plain_port.set_up(lesson_name, size)


def one_round(draw):
    times = [frame * (12 if lesson_name == "point" else 6.283) / frames for frame in range(frames)]
    spent, batch = 0, frames if width == 8 else 1
    for first in range(0, frames, batch):
        if contestant == "floor":  # pose the cube off the clock, so that it covers as many pixels
            draw(times[first])
            GL.glFinish()
        start = time.perf_counter()
        for seconds in times[first : first + batch]:
            (clear_and_draw_only if contestant == "floor" else draw)(seconds)
        GL.glFinish()
        spent += time.perf_counter() - start
    return spent / frames


plain_port.open_window((8, 8), visible=False)
draw_frame = product() if contestant in ("lighting", "floor") else baseline()
for _ in sys.stdin:
    print(one_round(draw_frame), flush=True)
