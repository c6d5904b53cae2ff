"""What a measure finds."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from lighting.tools.check.lights import Light
from lighting.tools.check.view import View
from lighting.tools.vectors import Array


class Fault(NamedTuple):
    view: View
    light: Light | None = None
    subject: str = ""  # the uniform or attribute concerned, or which way the measure fails
    shows: bool = True  # else it has no symptom, and so cannot be told from a choice
    true_cosines: Array | None = None  # at the view's samples

    @property
    def key(self) -> object:
        """The same in each draw, and after a repair."""
        return self.subject, self.light and self.light.key


Measure = Callable[[list[View]], Iterator[Fault]]
