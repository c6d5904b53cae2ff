"""The articles' data for the baselines, which import nothing of the product."""

import json
import math
import os

from pyglm import glm

ROOT = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))
POINT_UNIFORMS = {
    "u_LightColor": (1, 1, 1, 1),
    "u_LightPosition": (1, 1.1, 1.2),
    "u_AmbientColor": (0.36, 0.36, 0.36, 1),
}


def read(name):
    with open(f"{ROOT}/{name}", encoding="utf-8") as file:
        return file.read()


def shaders(lesson):
    vertex = read(f"shaders/{lesson}.vert").replace("attribute", "in").replace("varying", "out")
    fragment = read(f"shaders/{lesson}.frag").replace("varying", "in")
    fragment = "out vec4 colour;\n" + fragment.replace("gl_FragColor", "colour")
    return f"#version 330 core\n{vertex}", f"#version 330 core\n{fragment}"


def buffers(lesson):
    calls = json.loads(read(f"lighting/tools/compare/recordings/{lesson}/recording.json"))["load"]
    return [call[2] for call in calls if call[0] == "bufferData"]


def camera(lesson, size):
    """The projection and the view."""
    fov, near, far, eye = (
        (60, 1, 100, (1.3,) * 3) if lesson == "point" else (90, 0.1, 1000, (0, 0, 1))
    )
    projection = glm.perspective(glm.radians(fov), size[0] / size[1], near, far)
    return projection, glm.lookAt(glm.vec3(eye), glm.vec3(), glm.vec3(0, 1, 0))


def model(lesson, seconds):
    if lesson == "point":
        return glm.rotate(glm.radians(30 * seconds), glm.vec3(0, 1, 0))
    angle = (math.sin(seconds) + 1) * math.pi
    return glm.translate(glm.vec3(0, 0, -0.5)) * glm.rotate(angle, glm.vec3(1))
