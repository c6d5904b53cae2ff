"""What an original did, whether it comes from a recording or from a live page."""

from dataclasses import dataclass, field

from lighting.compare.calls import Call
from lighting.compare.state import State
from lighting.host.framebuffer import Pixels


@dataclass(frozen=True)
class Frame:
    label: str
    seconds: float
    calls: list[Call]  # of this animation frame; none if the picture was drawn outside the loop
    draws: list[State]
    pixels: Pixels
    light: list[float] | None = None  # if a slider has been moved
    ambient_off: bool = False  # if the switch has been clicked


@dataclass(frozen=True)
class Original:
    source: str
    setup: list[Call]
    frames: list[Frame]
    page_names: frozenset[str] | None = None  # a live page's attributes and uniforms
    notes: list[str] = field(default_factory=list)

    @property
    def is_live(self) -> bool:
        return self.page_names is not None
