"""Options that only a first frame shows to be of no use with this lesson."""

from pathlib import Path

import numpy as np

from lighting.tools.capture.snapshot import TRIANGLES
from lighting.tools.errors import LightingError
from lighting.tools.lab.pane import Pane
from lighting.tools.messages import lab as words
from lighting.tools.vectors import transform


def refuse_own_layout(pane: Pane) -> None:
    """Our mesh is written in the articles' layout, so GL must have read it that way."""
    if pane.runner.lesson.is_built_in or not (pane.settings.has_other_mesh and (lit := pane.main)):
        return
    vertices, elements = pane.scene.vertices, lit.draw.elements
    indices = np.ravel(range(len(vertices)) if pane.scene.indices is None else pane.scene.indices)
    if elements.mode != TRIANGLES or not np.array_equal(elements.indices, indices):
        raise LightingError(words.OWN_LAYOUT())
    some = indices[:: len(indices) // 100 + 1]
    read = lit.draw.fetch(some)
    normal = lit.light.attribute if lit.light and lit.light.attribute != lit.position else None
    for name, columns in (lit.position, slice(3)), (normal, slice(-3, None)):
        if name in read and not np.array_equal(read[name][:, :3], vertices[some, columns]):
            raise LightingError(words.OWN_LAYOUT())


def refuse_useless_options(own: Pane, panes: list[Pane]) -> None:
    settings = own.settings
    if settings.normal_matrix not in (None, "none") and not own.has_normal_matrix():
        raise LightingError(words.NO_NORMAL_MATRIX(lesson=Path(settings.lesson).name))
    if settings.light and own.scene.has_bulb and _bulb_is_on_a_lit_vertex(own):
        raise LightingError(words.BULB_ON_VERTEX())
    draws = [draw for pane in panes for draw in pane.frame.draws]
    sizes = {name: value.size for draw in draws for name, value in draw.uniforms.items()}
    for name, numbers in settings.uniforms:
        if name not in sizes:
            raise LightingError(words.NO_SUCH_UNIFORM(name=name, names=", ".join(sizes)))
        if len(numbers) != sizes[name]:
            counts = {"wanted": sizes[name], "given": len(numbers)}
            raise LightingError(words.WRONG_COUNT(name=name, **counts))


def _bulb_is_on_a_lit_vertex(pane: Pane) -> bool:
    lit = pane.main
    if not (lit and lit.light and lit.light.dot.in_vertex_shader):
        return False
    lit_as = lit.object_to_world if lit.normal_matrices else np.eye(4)
    object_bulb = transform(np.linalg.pinv(lit_as), np.array(pane.scene.light, float))[:3]
    return bool((abs(pane.scene.vertices[:, :3] - object_bulb) < 1e-5).all(axis=1).any())
