"""A candidate explanation, which counts only if the measure holds once it has been applied."""

from collections.abc import Callable
from typing import NamedTuple

from lighting.tools.capture.snapshot import Draw
from lighting.tools.check.edits import Rewrite
from lighting.tools.check.verdict import Cause, cause_of
from lighting.tools.check.view import View
from lighting.tools.messages.mistakes import Mistake


class Repair(NamedTuple):
    cause: Cause
    apply: Callable[[View], Draw] | None = None  # None where the measure itself is all the proof
    is_guess: bool = False  # it makes up a value, so what follows from it is not the learner's


def by_rewrite(view: View, rewrite: Rewrite, mistake: Mistake, **facts: object) -> Repair:
    cause = cause_of(mistake, rewrite.place(view.draw), old=rewrite.old, new=rewrite.new, **facts)
    return Repair(cause, lambda one: rewrite.apply(one.draw))


def on_its_mesh(view: View, apply: Callable[[View], Draw]) -> Callable[[View], Draw]:
    """The same repair, for those draws alone that read the same vertices."""
    return lambda one: apply(one) if one.mesh_key == view.mesh_key else one.draw
