"""MrWeilian's next article, "5. 逐片元的点光源": the calls of point.py, with the sum per fragment.

Shaders: point-per-fragment.vert and point-per-fragment.frag. Guide: docs/point.md.
"""

from lighting.host.window import run
from lighting.lessons.point import main
from lighting.lessons.point_scene import point_scene

SCENE = point_scene("point-per-fragment", "Point light, per fragment")

if __name__ == "__main__":
    run(main, SCENE)
