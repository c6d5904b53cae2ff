"""Small programs as the snapshots that they would give, so that the judge can be tried on many."""

import re
from dataclasses import dataclass, replace

import numpy as np
from pyglm import glm

from lighting.tools.capture.snapshot import (
    TRIANGLES,
    Attribute,
    Draw,
    Elements,
    Frame,
    ShaderText,
    Snapshot,
)
from tests.tools.check.mistakes import edited

VERTEX = """#version 330
in vec3 corner;
in vec3 facing;
uniform mat4 lens, camera, pose;
out vec3 spot;
out vec3 outward;
void main() {
    spot = (pose * vec4(corner, 1.0)).xyz;
    outward = transpose(inverse(mat3(pose))) * facing;
    gl_Position = lens * camera * pose * vec4(corner, 1.0);
}"""
FRAGMENT = """#version 330
in vec3 spot;
in vec3 outward;
uniform vec3 lamp, viewer, paint;
out vec4 pixel;
void main() {
    vec3 n = normalize(outward);
    vec3 toLamp = normalize(lamp - spot);
    float cosine = dot(n, toLamp);
    float glow = max(cosine, 0.0);
    vec3 shade = paint * (0.15 + 0.8 * glow);
    pixel = vec4(shade, 1.0);
}"""
UNLIT = "#version 330\nuniform vec3 paint; out vec4 pixel; void main() { pixel = vec4(paint, 1); }"
# The same lighting, by other routes.
STYLES = {
    "world space": "",
    "eye space": "spot = (pose => spot = (camera * pose && mat3(pose) => mat3(camera * pose)"
    " && lamp - spot => eyeLamp - spot && uniform vec3 lamp, => uniform vec3 eyeLamp, lamp,",
    "one matrix": "lens * camera * pose * vec4 => whole * vec4 && mat4 lens, => mat4 whole, lens,",
    "two matrices": "lens * camera * pose => both * pose && mat4 lens, => mat4 both, lens,",
}


def box():
    rows = []
    for axis in range(3):
        for side in 1, -1:
            n, u, v = np.roll(np.eye(3), -axis, 0) * [[side], [side], [1]]
            corners = (-1, -1), (1, -1), (1, 1), (-1, -1), (1, 1), (-1, 1)
            rows += [[*(n + a * u + b * v) * 0.7, *n] for a, b in corners]
    return np.array(rows)


def ball():
    """The box's faces, cut up and blown out."""
    triangles = box()[:, :3].reshape(-1, 3, 3)
    for _ in range(2):
        a, b, c = triangles.transpose(1, 0, 2)
        ab, bc, ca = (a + b) / 2, (b + c) / 2, (c + a) / 2
        parts = (a, ab, ca), (ab, b, bc), (ca, bc, c), (ab, bc, ca)
        triangles = np.concatenate([np.stack(part, axis=1) for part in parts])
    points = triangles.reshape(-1, 3)
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    return np.hstack([points, points])


@dataclass(frozen=True)
class Program:
    edits: str = ""
    style: str = "world space"
    names: tuple = ()  # pairs of an old name and a new one
    is_ball: bool = False
    axis: tuple = (0.3, 1, 0.2)
    angle: float = 0.9
    stretch: tuple = (1, 1, 1)
    eye: tuple = (2, 2, 5)
    lamp: tuple = (3, 3, 2)
    turns: bool = False
    circles: bool = False  # the camera does
    has_second_object: bool = False
    unlit_before: int = 0
    unlit_after: int = 0
    uniforms: tuple = ()  # further pairs of a name and a value
    unset: tuple = ()

    def snapshot(self):
        texts = edited(
            edited({"a.vert": VERTEX, "a.frag": FRAGMENT}, self.edits), STYLES[self.style]
        )
        texts = {file: self._renamed(text) for file, text in texts.items()}
        shaders = [ShaderText.find(text, {file: text}) for file, text in texts.items()]
        table = ball() if self.is_ball else box()
        mesh = {"corner": Attribute.of(table[:, :3]), "facing": Attribute.of(table[:, 3:])}
        moments = (0.5, 1.3) if self.turns or self.circles else (0,)
        return Snapshot([self._frame(seconds, shaders, mesh) for seconds in moments])

    def _frame(self, seconds, shaders, mesh):
        eye = glm.rotateY(glm.vec3(self.eye), seconds if self.circles else 0)
        turn = glm.rotate(self.angle + (seconds if self.turns else 0), glm.vec3(self.axis))
        poses = [glm.translate(glm.vec3(0.3, -0.2, 0.1)) * turn * glm.scale(glm.vec3(self.stretch))]
        if self.has_second_object:
            poses.append(glm.translate(glm.vec3(-1.5, 0, 0)) * glm.scale(glm.vec3(0.4)))
        lit = [self._draw(shaders, mesh, eye, pose) for pose in poses]
        plain = replace(lit[0], fragment=ShaderText(UNLIT))
        draws = [plain] * self.unlit_before + lit + [plain] * self.unlit_after
        return Frame(seconds, (120, 100), draws, label=f"{seconds} s")

    def _draw(self, shaders, mesh, eye, pose):
        lens = glm.perspective(0.8, 1.2, 0.5, 40)
        camera = glm.lookAt(eye, glm.vec3(0), glm.vec3(0, 1, 0))
        values = {
            "lens": lens,
            "camera": camera,
            "pose": pose,
            "both": lens * camera,
            "whole": lens * camera * pose,
            "lamp": self.lamp,
            "eyeLamp": camera * glm.vec3(self.lamp),
            "viewer": eye,
            "paint": (0.9, 0.6, 0.3),
            **dict(self.uniforms),
        }
        code = " ".join(shader.text for shader in shaders)
        named = {self._renamed(name): np.array(value, "f4") for name, value in values.items()}
        # As a driver does, drop what is only declared.
        used = {n: value for n, value in named.items() if len(re.findall(rf"\b{n}\b", code)) > 1}
        attributes = {self._renamed(name): one for name, one in mesh.items()}
        elements = Elements(TRIANGLES, len(mesh["corner"].table))
        return Draw(*shaders, attributes, used, elements, (0, 0, 120, 100), frozenset(self.unset))

    def _renamed(self, text):
        names = dict(self.names)
        return re.sub(r"\w+", lambda word: names.get(word[0], word[0]), text)
