"""One canvas of the stage: its lesson, what that last drew, and what the lab changes in it."""

import math
import unicodedata
from pathlib import Path

import numpy as np

from lighting.gl.shader_file import without_comments
from lighting.tools.capture.python.runner import Runner
from lighting.tools.capture.replay import Replay, ReplayError
from lighting.tools.capture.snapshot import Draw, Frame
from lighting.tools.check.roles import Roles, find_roles, object_to_clip
from lighting.tools.errors import LightingError, shown_path
from lighting.tools.lab.settings import Settings
from lighting.tools.lab.space import Space
from lighting.tools.vectors import Array, transform, unit

UNSET = "nothing sets the uniform"


class Pane:
    settings: Settings
    frame: Frame
    label = ""

    def __init__(self, runner: Runner, replay: Replay) -> None:
        self.runner, self.replay = runner, replay
        runner.overrides = self._overrides
        self._roles: dict[object, Roles] = {}

    @property
    def main_draw(self) -> Draw | None:
        return max(self.frame.draws, key=lambda draw: len(draw.elements.triangles), default=None)

    def roles(self, draw: Draw) -> Roles:
        """With none at all if its shaders cannot be followed."""
        key = draw.vertex.text, draw.fragment.text
        if key not in self._roles:
            try:
                self._roles[key] = find_roles(self.replay, draw)
            except ReplayError:
                self._roles[key] = Roles(None, ())
        return self._roles[key]

    def space(self, draw: Draw | None) -> Space:
        return Space(
            self.runner.scene, object_to_clip(self.replay, draw, self.roles(draw)) if draw else None
        )

    def to_world(self, draw: Draw, space: Space, vectors: Array) -> Array:
        """The shader's normals or ways to the light, turned back if it lights in eye space."""
        eye = space.world_to_eye[:3, :3]
        object_to_eye = eye @ space.object_to_world[:3, :3]
        eye_matrices = eye, object_to_eye, np.linalg.pinv(object_to_eye).T
        for name in self.roles(draw).normal_makers:
            value = draw.uniforms.get(name, np.zeros(1))
            is_matrix = value.shape in ((3, 3), (4, 4))
            if is_matrix and any(
                np.allclose(value[:3, :3], one, atol=1e-3) for one in eye_matrices
            ):
                return np.asarray(vectors @ unit(eye))
        return vectors

    def has_normal_matrix(self) -> bool:
        return any(self.roles(draw).normal_matrices(draw) for draw in self.frame.draws)

    def problems(self) -> list[str]:
        """What keeps the picture from being the one that the shaders were written for."""
        found = [refusal.reason for refusal in self.runner.watcher.refusals]
        refused = {refusal.subject for refusal in self.runner.watcher.refusals}
        given = dict(self.settings.uniforms)
        for draw in self.frame.draws:
            found += [
                f"nothing feeds the attribute {name}, so it is 0, 0, 0, 1"
                for name, attribute in draw.attributes.items()
                if attribute.is_unfed
            ]
            found += [
                f"{UNSET} {name}, so it is 0; try --set {name}="
                + ",".join("1" * min(draw.uniforms[name].size, 4))
                + ",..." * (draw.uniforms[name].size > 4)
                for name in sorted(draw.unset - refused - given.keys())
            ]
        for source in self.runner.scene.shaders or ():
            for number, line in enumerate(without_comments(source.text).split("\n"), 1):
                if not line.isascii():
                    odd = next(character for character in line if not character.isascii())
                    where = f"{shown_path(source.file_name)}:{number}"
                    name = unicodedata.name(odd, odd).lower()
                    found.append(f"{where}: a browser would refuse the {name} here")
                    break
        return list(dict.fromkeys(found))

    def refuse_what_cannot_be(self) -> None:
        """Options that only a first frame shows to be of no use."""
        settings, scene = self.settings, self.runner.scene
        if settings.normal_matrix not in (None, "none") and not self.has_normal_matrix():
            name = Path(self.runner.lesson.name).name
            raise LightingError(f"--normal-matrix: {name} has none; use the lesson point")
        draw = self.main_draw
        if draw and settings.light and scene.has_bulb and (dot := self.roles(draw).dot):
            lit_as = self.space(draw).object_to_world if self.has_normal_matrix() else np.eye(4)
            bulb = transform(np.linalg.pinv(lit_as), np.array(scene.light, float))[:3]
            in_reach = dot.in_vertex_shader and abs(bulb).max() < 0.501  # meshes fit the unit cube
            if in_reach and (abs(scene.vertices[:, :3] - bulb) < 1e-5).all(axis=1).any():
                raise LightingError(
                    "--light: the bulb is exactly on a vertex, which then has no direction to it"
                )

    def _overrides(self, draw: Draw) -> dict[str, Array]:
        values = {}
        if self.settings.normal_matrix in ("model", "none"):
            is_model = self.settings.normal_matrix == "model"
            matrix = self.space(draw).object_to_world if is_model else np.eye(4)
            for name in self.roles(draw).normal_matrices(draw):
                rows, columns = draw.uniforms[name].shape
                values[name] = matrix[:rows, :columns]
        for name, numbers in self.settings.uniforms:
            shape = draw.uniforms[name].shape if name in draw.uniforms else (0,)
            if len(numbers) == math.prod(shape):  # else a shader has been edited since
                values[name] = np.reshape(numbers, shape, order="F")
        return {name: value.astype(draw.uniforms[name].dtype) for name, value in values.items()}
