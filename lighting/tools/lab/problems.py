"""What is amiss with a reader's lesson or shaders, in the judge's words."""

from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import replace

from lighting.gl.shader_file import Source, without_comments
from lighting.tools.capture.python.lesson import LessonError
from lighting.tools.capture.python.runner import Runner
from lighting.tools.capture.replay import ReplayError
from lighting.tools.capture.snapshot import Frame
from lighting.tools.check import running
from lighting.tools.check.judge import judge
from lighting.tools.check.verdict import Cause
from lighting.tools.check.view import Inspector
from lighting.tools.errors import shown_path
from lighting.tools.lab.settings import Settings
from lighting.tools.messages import lab as words
from lighting.tools.messages.commands import OUR_ERROR


def warnings(
    runner: Runner, frame: Frame, inspector: Inspector, settings: Settings
) -> Iterator[str]:
    """Values that do not reach the shaders, and text that a browser would refuse."""
    for source in runner.scene.shaders or ():
        yield from _odd_character(source)
    for refusal in runner.refusals:
        yield _sentence(running.refused(inspector.snapshot, refusal))
    known = {name for name, _ in settings.uniforms} | {
        refusal.subject for refusal in runner.refusals
    }
    for draw in frame.draws:
        view = inspector.view(draw, frame)
        with suppress(ReplayError):
            for name, attribute in draw.attributes.items():
                if attribute.is_unfed:
                    yield _sentence(running.never_fed(view, name))
            for name in sorted(draw.unset - known):
                yield words.TRY_SET(problem=_sentence(running.never_set(view, name)), name=name)


def _odd_character(source: Source) -> Iterator[str]:
    for number, line in enumerate(without_comments(source.text).split("\n"), 1):
        if odd := [character for character in line if not character.isascii()]:
            text = words.ODD_CHARACTER(character=odd[0], code=f"U+{ord(odd[0]):04X}")
            yield f"{shown_path(source.file_name)}:{number}: {text}"
            return


def mistakes(runner: Runner, inspector: Inspector) -> list[str]:
    """As `check` finds them: in the lesson's own scene, with none of the lab's changes."""
    scene = replace(runner.lesson.scene, shaders=runner.scene.shaders)
    try:
        with closing(Runner(runner.lesson, scene, samples=0)) as unchanged:
            snapshot = unchanged.snapshot()
        return [_sentence(cause) for cause in judge(snapshot, inspector.replay).causes]
    except LessonError as error:
        return [str(error)]
    except Exception as error:  # the window must outlive it
        return [OUR_ERROR(error=repr(error)[:200])]


def _sentence(cause: Cause) -> str:
    if not cause.place:
        return cause.text
    return f"{shown_path(cause.place.file)}:{cause.place.line}: {cause.text}"
