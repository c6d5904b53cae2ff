"""The way from object space to the canvas, for one draw of a lesson."""

import numpy as np

from lighting.host.scene import Scene
from lighting.tools.vectors import Array, transform


class Space:
    def __init__(self, scene: Scene, object_to_clip: Array | None = None) -> None:
        """The camera is the scene's. The model matrix is whatever the shader has done besides."""
        self.size, self.object_to_clip = scene.size, object_to_clip
        self.world_to_eye = np.array(scene.camera_matrix, float)
        projection = np.array(scene.projection_matrix(scene.aspect), float)
        self.world_to_clip = projection @ self.world_to_eye
        # Depth has few digits, and for a perspective x, y and w say it all.
        self._rows = [0, 1, 3] if projection[3, 2] else [0, 1, 2]
        self.object_to_world = np.array(scene.placement, float)
        if object_to_clip is not None:
            origin = self.from_clip(object_to_clip[:, 3])
            axes = self.from_clip(object_to_clip[:, :3].T + object_to_clip[:, 3]) - origin
            self.object_to_world[:3] = np.column_stack([*axes, origin])

    def from_clip(self, clip: Array) -> Array:
        """World positions, from the vertex shader's own gl_Position."""
        matrix = self.world_to_clip[self._rows]
        world: Array = (clip[..., self._rows] - matrix[:, 3]) @ np.linalg.pinv(matrix[:, :3]).T
        return world

    def to_canvas(self, world_points: Array) -> Array:
        """Pixels from the top left, and depth from 0 to 1 within view; NaN behind the eye."""
        clip = transform(self.world_to_clip, world_points)
        ndc = clip[:, :3] / np.where(clip[:, 3:] > 1e-3, clip[:, 3:], np.nan)
        canvas: Array = (ndc * (1, -1, 1) + 1) / 2 * (*self.size, 1)
        return canvas

    def pixel_of(self, world_point: Array | list[float]) -> tuple[int, int] | None:
        x, y, _ = self.to_canvas(np.array([world_point]))[0]
        return (int(x), int(y)) if 0 <= x < self.size[0] and 0 <= y < self.size[1] else None

    def distance(self, world_point: Array) -> float:
        """In front of the eye."""
        return float(transform(self.world_to_clip, world_point)[3])

    def point_at(self, pixel: tuple[float, float], distance: float) -> Array:
        x, y = (np.divide(pixel, self.size) * 2 - 1) * (1, -1)
        return self.from_clip(np.array([x, y, 0, 1]) * distance)
