"""A candidate explanation, which counts only if the measure holds once it has been applied."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from lighting.tools.capture.snapshot import Draw
from lighting.tools.check import places
from lighting.tools.check.edits import Rewrite
from lighting.tools.check.fault import Fault
from lighting.tools.check.verdict import Cause, cause_of
from lighting.tools.check.view import View
from lighting.tools.messages.mistakes import Mistake


class Repair(NamedTuple):
    cause: Cause
    apply: Callable[[View], Draw] | None = None  # None where the measure itself is all the proof
    is_guess: bool = False  # it makes up a value, so what follows from it is not the learner's


def by_rewrites(
    fault: Fault, rewrites: Iterable[Rewrite], mistake: Mistake, **facts: object
) -> Iterator[Repair]:
    if fault.light:
        facts["normal"], facts["way"] = fault.light.names
    for rewrite in rewrites:
        place = places.in_shader(fault.view.draw, rewrite.shader, rewrite.node)
        yield Repair(
            cause_of(mistake, place, old=rewrite.old, new=rewrite.new, **facts), rewrite.apply
        )


def on_its_mesh(view: View, apply: Callable[[View], Draw]) -> Callable[[View], Draw]:
    """The same repair, for those draws alone that read the same vertices."""
    return lambda one: apply(one) if one.mesh_key == view.mesh_key else one.draw
