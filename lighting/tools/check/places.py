"""Which of the learner's lines to point at."""

from tree_sitter import Node

from lighting.tools.capture.replay import variant
from lighting.tools.capture.snapshot import Draw, Place
from lighting.tools.glsl.tree import Shader, descendants, line_of


def in_shader(draw: Draw, shader: Shader, node: Node) -> Place | None:
    source = draw.vertex if shader.is_vertex else draw.fragment
    return source.place(line_of(node), shader.text(node))


def declaration(draw: Draw, name: str) -> Place | None:
    word = name.partition("[")[0].partition(".")[0]
    for shader in variant(draw).shaders:
        for variable in shader.variables:
            if variable.name == word and not variable.scope:
                return in_shader(draw, shader, variable.identifier)
    return None


def sum_line(draw: Draw, in_vertex_shader: bool) -> Place | None:
    """Where the colour is put together: the last line that works something out."""
    steps = [
        step for step in variant(draw).flow.colouring if step.shader.is_vertex == in_vertex_shader
    ]
    sums = [step for step in steps if any(descendants(step.value, "binary_expression"))]
    for step in (sums or steps)[-1:]:
        return in_shader(draw, step.shader, step.value)
    return None


def upload(draw: Draw, *names: str) -> Place | None:
    """Where those uniforms or attributes were given their values, or with none, the draw call."""
    stacks = {"": draw.place, **draw.set_at, **{n: one.place for n, one in draw.attributes.items()}}
    subjects = names or ("",)
    others = [place for name, place in stacks.items() if place and name not in subjects]
    return particular(stacks.get(subjects[0]), others, names[0] if len(names) == 1 else "")


def particular(place: Place | None, others: list[Place], name: str = "") -> Place | None:
    """The same stack, from its first line that the other calls do not pass through too."""
    if not place:
        return None
    stack = [place, *place.callers]

    def sharers(line: Place) -> int:
        return sum(line[:2] in [one[:2] for one in (other, *other.callers)] for other in others)

    # A loop may make several calls from one line. That is still shared less than a wrapper is.
    head = min(stack, key=lambda line: (sharers(line), not (name and name in line.text)))
    return head._replace(callers=tuple(stack[stack.index(head) + 1 :]))
