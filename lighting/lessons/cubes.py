"""The two articles' cubes, with their vertices in the articles' order.

A corner belongs to three faces, and has a different normal in each. So it is stored three times.
"""

import numpy as np

from lighting.lessons.scene import Mesh


def _cube(faces: dict[tuple[int, int, int], str], two_triangles: list[int]) -> Mesh:
    """`faces` maps a normal to four corners, where "-++" stands for (-0.5, 0.5, 0.5)."""
    vertices = [
        [*(0.5 if sign == "+" else -0.5 for sign in corner), *normal]
        for normal, corners in faces.items()
        for corner in corners.split()
    ]
    indices = [4 * face + corner for face in range(6) for corner in two_triangles]
    return Mesh(np.array(vertices, np.float32), np.array(indices, np.uint8))


# Opposite faces list their corners alike, so half of them run clockwise: leave culling off.
DIRECTIONAL_CUBE = _cube(
    {
        (0, 0, +1): "-++ --+ +-+ +++",
        (0, 0, -1): "-+- --- +-- ++-",
        (+1, 0, 0): "+-+ +-- ++- +++",
        (-1, 0, 0): "--+ --- -+- -++",
        (0, +1, 0): "-++ -+- ++- +++",
        (0, -1, 0): "--+ --- +-- +-+",
    },
    two_triangles=[0, 1, 2, 2, 3, 0],
)

POINT_CUBE = _cube(
    {
        (0, 0, +1): "--+ +-+ +++ -++",
        (-1, 0, 0): "-++ -+- --- --+",
        (+1, 0, 0): "+++ +-+ +-- ++-",
        (0, 0, -1): "++- +-- --- -+-",
        (0, +1, 0): "-++ +++ ++- -+-",
        (0, -1, 0): "--+ --- +-- +-+",
    },
    two_triangles=[0, 1, 2, 0, 2, 3],
)
