"""MrWeilian's next article, "5. 逐片元的点光源": the calls of point.py, with the sum per fragment.

Shaders: point-per-fragment.vert and point-per-fragment.frag. Guide: docs/point.md.
"""

from dataclasses import replace

from lighting.host.window import run
from lighting.lessons import point

SCENE = replace(point.SCENE, name="point-per-fragment", title="Point light, per fragment")
main = point.main

if __name__ == "__main__":
    run(main, SCENE)
