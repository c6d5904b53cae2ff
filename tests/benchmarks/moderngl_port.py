"""Baseline: the same scenes as a moderngl user would write them, in moderngl-window.

python -m tests.benchmarks.moderngl_port LESSON WIDTH HEIGHT SAMPLES FRAMES
"""

import sys
from array import array

import moderngl
from pyglm import glm

from tests.benchmarks import scene


def set_up(context, lesson, size):
    program = context.program(*scene.shaders(lesson))
    projection, view = scene.camera(lesson, size)
    context.enable(moderngl.DEPTH_TEST)
    if lesson == "point":
        indices, vertices, *_ = scene.buffers(lesson)
        layout = (
            context.buffer(array("f", vertices)),
            "3f 4f 3f",
            "a_Position",
            "a_Color",
            "a_Normal",
        )
        cube = context.vertex_array(program, [layout], context.buffer(bytes(indices)), 1)
        program["u_MvpMatrix"].write(projection * view)
        for name, value in scene.POINT_UNIFORMS.items():
            program[name] = value
        u_model, u_normal, background = (
            program["u_ModelMatrix"],
            program["u_NormalMatrix"],
            (0,) * 4,
        )
    else:
        layout = (
            context.buffer(array("f", scene.buffers(lesson)[0])),
            "3f 3f",
            "position",
            "normal",
        )
        cube = context.vertex_array(program, [layout])
        program["projectionMatrix"].write(projection)
        program["cameraMatrix"].write(view)
        program["lightDirection"] = (0, -1, 0)
        u_model, u_normal, background = (
            program["modelMatrix"],
            program["normalMatrix"],
            (0.2, 0.2, 0.2, 1),
        )

    def draw(seconds):
        model = scene.model(lesson, seconds)
        u_model.write(model)
        u_normal.write(glm.transpose(glm.inverse(model)))
        context.clear(*background)
        cube.render()

    return draw


if __name__ == "__main__":
    import time

    import moderngl_window

    width, height, samples, frames = map(int, sys.argv[2:])
    window_class = moderngl_window.get_local_window_cls("glfw")
    window = window_class(size=(width, height), samples=samples, gl_version=(3, 3), vsync=True)
    draw = set_up(window.ctx, sys.argv[1], (width, height))
    for _ in range(frames):
        draw(time.perf_counter())
        window.swap_buffers()
    window.destroy()
