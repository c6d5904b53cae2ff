"""One draw, looked at: its pose, the points of it that show, and the lights on them."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np

from lighting.tools.capture.replay import Replay, present, variant
from lighting.tools.capture.snapshot import Draw, Frame, Snapshot
from lighting.tools.check import samples
from lighting.tools.check.lights import Light, find_lights
from lighting.tools.check.mesh import Mesh
from lighting.tools.check.pose import SAME_WAY, Pose
from lighting.tools.check.roles import Roles, base_name, differ, find_roles, nudged, object_to_clip
from lighting.tools.check.samples import Samples
from lighting.tools.glsl.notes import COLOUR
from lighting.tools.messages import mistakes
from lighting.tools.vectors import Array, dots, face_normals, lengths, unit

_ROUGHLY_AT_THE_EYE = 0.25  # in cosine; a rim may take the eye to lie along z
_LIKE_A_NORMAL = 0.8  # the cosine between an attribute and the faces


class Unchecked(Exception):
    """A limit of ours. The text says which."""


@dataclass(eq=False)
class Inspector:
    """Looks at draws, and remembers what holds for all those of one program or one mesh."""

    replay: Replay
    snapshot: Snapshot = field(default_factory=Snapshot)
    views: list[View] = field(default_factory=list)  # those that are being judged
    known: dict[object, Any] = field(default_factory=dict)

    def fellows(self, view: View) -> list[View]:
        return [other for other in self.views if other.program == view.program]

    def view(self, draw: Draw, frame: Frame) -> View:
        return View(self, draw, frame)


@dataclass(eq=False)
class View:
    inspector: Inspector
    draw: Draw
    frame: Frame
    # What other draws show, and this one alone cannot: see motion.py.
    light_to_view: Array | None = None
    lights_in_object_space: bool = False
    taken_for_object: str = ""  # a moving matrix whose name had to decide that

    @cached_property
    def fits(self) -> dict[Light, Any]:
        """Kept for placement.py, until one of the three above changes."""
        return {}

    @property
    def replay(self) -> Replay:
        return self.inspector.replay

    @property
    def program(self) -> tuple[str, str]:
        return self.draw.vertex.text, self.draw.fragment.text

    @property
    def roles(self) -> Roles:
        known, key = self.inspector.known, variant(self.draw)
        if key not in known:
            known[key] = find_roles(self.replay, self.draw)
        roles: Roles = known[key]
        return roles

    @property
    def position(self) -> str:
        if self.roles.position is None:
            raise Unchecked(mistakes.NO_POSITION())
        return self.roles.position

    @cached_property
    def pose(self) -> Pose:
        whole = object_to_clip(self.replay, self.draw, self.position)
        if whole is None:
            raise Unchecked(mistakes.NOT_BY_MATRICES())
        chain = [link.matrix(self.draw) for link in self.roles.chain]
        if not np.isfinite(whole).all():
            return Pose(whole)
        if not chain or not differ(whole, np.linalg.multi_dot([*chain, np.eye(4)])):
            return Pose(whole, tuple(chain))
        bare = self.draw.with_uniforms({link.name: np.eye(4) for link in self.roles.chain})
        inner = object_to_clip(self.replay, bare, self.position)
        return (
            Pose(whole) if inner is None else Pose(whole, (*chain[:-1], chain[-1] @ inner), inner)
        )

    @cached_property
    def object_box(self) -> Array:
        """Its eight corners."""
        indices = self.draw.elements.indices
        some = self.draw.attributes[self.position].fetch(indices[:: len(indices) // 3000 | 1])
        points = np.nan_to_num(some[:, :3]).astype(float)
        return np.array(list(product(*zip(points.min(axis=0), points.max(axis=0), strict=True))))

    def picks(self, draw: Draw) -> Array:
        return samples.picks(self.replay, samples.close_up(draw, self.pose, self.object_box))

    def interpolated(self, light: Light) -> Array:
        """Its two vectors at real pixels. A sample is a vertex, so nothing is blended there."""
        draw = samples.close_up(self.nearest_in_front, self.pose, self.object_box)
        box, triangles = samples.CLOSE_UP_BOX, self.samples.triangles
        vectors = self.replay.at_pixels(draw, light.slots, box, triangles)[..., :3]
        return vectors[:, present(vectors).all(axis=(0, 3))]

    @cached_property
    def nearest_in_front(self) -> Draw:
        return samples.with_nearest_in_front(self.draw, self.pose)

    @cached_property
    def nearest_picks(self) -> Array:
        return self.picks(self.nearest_in_front)

    @cached_property
    def samples(self) -> Samples:
        """Of the nearest surface, whatever the depth test is set to."""
        return samples.samples_at(self.draw, self.nearest_picks)

    @cached_property
    def vertices(self) -> dict[str, Array]:
        return self.samples.vertices(self.position)

    @property
    def object_points(self) -> Array:
        return self.vertices[self.position][:, :3]

    @cached_property
    def object_faces(self) -> Array:
        """At each sample, the normal of the side of its triangle that is seen."""
        faces = face_normals(self.samples.corners[self.position])
        return np.asarray(faces * np.sign(dots(faces, self.to_eye(self.object_points)))[:, None])

    def to_eye(self, object_points: Array) -> Array:
        return self.pose.to_eye(object_points, samples.nearer_is_more(self.draw, self.pose))

    @cached_property
    def normal_dots(self) -> list[Light]:
        """Lights, highlights, rims and all else that takes a normal's dot product."""
        if not variant(self.draw).dots:
            return []
        reach = 4 * float(abs(self.object_box).max()) or 1
        if self.pose.is_perspective:
            reach = max(reach, float(lengths(self.pose.object_eye)))
        return find_lights(self.replay, self.draw, self.position, self.vertices, reach)

    @cached_property
    def lights(self) -> list[Light]:
        """Those that shade what shows. Beside one, a highlight, a rim or a test is left alone."""
        if not len(self.samples):
            return []
        active = [
            one
            for one in self.normal_dots
            if one.way_map is not None and one.attribute in self.draw.attributes and not one.is_idle
        ]
        falling = [one for one in active if one.rise(1, 0.25) < 0]
        if any(one.is_gradual for one in active):
            darkening = [one for one in falling if self._from_the_eye(one) > _ROUGHLY_AT_THE_EYE]
            shading = [one for one in active if one.is_gradual or one in darkening]
            return [one for one in shading if not any(map(one.repeats, shading))]
        return [one for one in active if one not in falling or self._from_the_eye(one) > SAME_WAY]

    @cached_property
    def mesh(self) -> Mesh | None:
        """If it has normals. One that shows nothing may have a light all the same."""
        attributes = self.draw.attributes
        for light in self.lights if len(self.samples) else self.normal_dots:
            if light.attribute in attributes:
                return Mesh(
                    attributes[self.position], attributes[light.attribute], self.draw.elements
                )
        return None

    @cached_property
    def mesh_key(self) -> object:
        """The same for draws that read the same vertices in the same way."""
        elements = self.draw.elements
        layouts = [
            (
                name,
                id(one.data) if one.enabled else one.constant,
                one.dtype,
                one.size,
                one.step,
                one.offset,
            )
            for name, one in self.draw.attributes.items()
        ]
        return (
            elements.mode,
            elements.count,
            elements.first,
            elements.dtype,
            id(elements.data),
            *layouts,
        )

    @cached_property
    def better_mesh(self) -> Mesh | None:
        return self.mesh and self.mesh.read_rightly()

    @cached_property
    def has_unread_light(self) -> bool:
        """Whether the colour follows normals by some way that is no `dot` of ours."""
        attributes, vertices = self.draw.attributes, self.vertices
        for name in attributes.keys() - {self.position}:
            normals = vertices[name][:, :3]
            if len(normals) and np.median(dots(normals, self.object_faces)) > _LIKE_A_NORMAL:
                colours = [
                    self.replay.at_vertices(self.draw, vertices | {name: table}, [COLOUR])
                    for table in (vertices[name], np.roll(vertices[name], 1, axis=1))
                ]
                if differ(*colours):
                    return True
        return False

    @property
    def is_plain(self) -> bool:
        """Whether a replay draws just what the program drew."""
        return not (variant(self.draw).is_textured or self.draw.blends or self.draw.is_offscreen)

    def makers(self, light: Light) -> tuple[list[str], list[str]]:
        """The uniforms behind its normal, and those behind its way to the light."""
        known, key = self.inspector.known, (variant(self.draw), light.key)
        if key not in known:
            shader_words = {word for shader in variant(self.draw).shaders for word in shader.used}
            base = self.vectors(light, {})
            moved = {
                name: self.vectors(light, {name: nudged(value)})
                for name, value in self.draw.uniforms.items()
                if value.dtype.kind == "f" and base_name(name) in shader_words
            }
            known[key] = tuple(
                [name for name in moved if differ(base[side], moved[name][side])] for side in (0, 1)
            )
        makers: tuple[list[str], list[str]] = known[key]
        return makers

    def vectors(self, light: Light, uniforms: dict[str, Array]) -> Array:
        """Its normal and its way to the light at a few samples, with other uniforms."""
        runs = np.flatnonzero(np.isfinite(light.ways[:, 0]))[:8]
        vertices = {name: table[runs] for name, table in self.vertices.items()}
        return self.replay.at_vertices(self.draw.with_uniforms(uniforms), vertices, light.slots)

    def matrices(self, names: list[str]) -> list[str]:
        return [name for name in names if self.draw.uniforms[name].shape in ((3, 3), (4, 4))]

    def normal_matrices(self) -> list[str]:
        """The uniforms that only the normal goes through."""
        for light in self.normal_dots:
            return [n for n in self.matrices(self.makers(light)[0]) if n not in self.roles.placing]
        return []

    def repaired(self, draw: Draw) -> View:
        return self if draw is self.draw else replace(self, draw=draw)

    def _from_the_eye(self, light: Light) -> float:
        """How far its cosine is from that of a rim, which looks from the eye."""
        facing = dots(unit(self.vertices[light.attribute][:, :3]), self.to_eye(self.object_points))
        return float(np.nanmedian(abs(abs(light.cosines) - abs(facing))))
