"""Options that a lesson cannot take, and what is amiss with a reader's lesson or shaders."""

import math
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from lighting.gl.shader_file import without_comments
from lighting.host.scene import Scene
from lighting.tools.capture.python.runner import Runner
from lighting.tools.capture.snapshot import TRIANGLES
from lighting.tools.errors import LightingError, shown_path
from lighting.tools.lab.pane import Pane
from lighting.tools.lab.settings import Settings
from lighting.tools.messages import lab as words
from lighting.tools.messages.commands import OUR_ERROR
from lighting.tools.vectors import transform
lazy from lighting.tools.check import running
lazy from lighting.tools.check.judge import judge
lazy from lighting.tools.check.verdict import Cause


def refuse_what_it_lacks(article: Scene, settings: Settings) -> None:
    if not article.has_bulb and settings.light and math.hypot(*settings.light) < 1e-6:
        raise LightingError(words.ZERO_DIRECTION())
    if not article.has_bulb and settings.no_ambient:
        raise LightingError(words.NO_AMBIENT_SWITCH(lesson=article.name))
    width, height = settings.size or article.size
    width *= settings.canvas_count
    x, y = settings.probe or (0, 0)
    if x >= width or y >= height:
        raise LightingError(words.OUTSIDE(x=x, y=y, width=width, height=height))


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


def refuse_useless_options(own: Pane, probed: Pane, panes: list[Pane]) -> None:
    settings = own.settings
    if settings.normal_matrix not in (None, "none") and not own.has_normal_matrix():
        raise LightingError(words.NO_NORMAL_MATRIX(lesson=Path(settings.lesson).name))
    if settings.light and own.scene.has_bulb and _bulb_is_on_a_lit_vertex(own):
        raise LightingError(words.BULB_ON_VERTEX())
    if settings.paint and not ((lit := probed.main) and lit.note_at(settings.paint)):
        raise LightingError(words.NOTHING_ON_LINE())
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


def warnings(pane: Pane) -> Iterator[str]:
    """Values that do not reach the shaders, and text that a browser would refuse."""
    if pane.is_ours:
        return
    for source in pane.scene.shaders or ():
        text = without_comments(source.text)
        if odd := next((character for character in text if not character.isascii()), None):
            line = text.count("\n", 0, text.index(odd)) + 1
            problem = words.ODD_CHARACTER(character=odd, code=f"U+{ord(odd):04X}")
            yield f"{shown_path(source.file_name)}:{line}: {problem}"
    known: set[str | None] = {name for name, _ in pane.settings.uniforms}
    for refusal in pane.runner.refusals:
        known.add(refusal.subject)
        yield _sentence(running.refused(pane.inspector.snapshot, refusal))
    for draw in pane.frame.draws:
        view = pane.inspector.view(draw, pane.frame)
        with suppress(LightingError):  # shaders that cannot be replayed
            for name, attribute in draw.attributes.items():
                if attribute.is_unfed:
                    yield _sentence(running.never_fed(view, name))
            for name in sorted(draw.unset - known):
                yield words.TRY_SET(problem=_sentence(running.never_set(view, name)), name=name)


def mistakes(pane: Pane) -> list[str]:
    """As `check` finds them, in the lesson's own scene. The judge knows nothing of `--set`."""
    if pane.is_ours or pane.settings.uniforms:
        return []
    if pane.mistakes is None:
        scene = replace(pane.runner.lesson.scene, shaders=pane.scene.shaders)
        try:
            with closing(Runner(pane.runner.lesson, scene, samples=0)) as unchanged:
                snapshot = unchanged.snapshot()
            pane.mistakes = list(map(_sentence, judge(snapshot, pane.inspector.replay).causes))
        except LightingError as error:
            pane.mistakes = [str(error)]
        except Exception as error:  # the window must outlive it
            pane.mistakes = [OUR_ERROR(error=repr(error)[:200])]
    return pane.mistakes


def _sentence(cause: Cause) -> str:
    if not cause.place:
        return cause.text
    return f"{shown_path(cause.place.file)}:{cause.place.line}: {cause.text}"
