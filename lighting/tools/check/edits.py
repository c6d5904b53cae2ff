"""Small edits to a learner's shaders, to try as repairs."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from tree_sitter import Node

from lighting.tools.capture.replay import variant
from lighting.tools.capture.snapshot import Draw, Place
from lighting.tools.check import places
from lighting.tools.check.lights import Light
from lighting.tools.glsl.flow import Step, name_of
from lighting.tools.glsl.tree import Edit, Shader, child, descendants, instead


class Rewrite(NamedTuple):
    shader: Shader
    node: Node  # the learner's code that it replaces, or the first of several
    edits: tuple[Edit, ...]

    @property
    def old(self) -> str:
        return " ".join(self.shader.text(self.node).split())

    @property
    def new(self) -> str:
        return " ".join(self.edits[0].text.split())

    def place(self, draw: Draw) -> Place | None:
        return places.in_shader(draw, self.shader, self.node)

    def apply(self, draw: Draw) -> Draw:
        text = self.shader.source_with(self.edits)
        if self.shader.is_vertex:
            return replace(draw, vertex=replace(draw.vertex, text=text))
        return replace(draw, fragment=replace(draw.fragment, text=text))


def rewrite(shader: Shader, node: Node, template: str) -> Rewrite:
    """`{}` stands for the code as it is."""
    return Rewrite(shader, node, (instead(node, template.replace("{}", shader.text(node))),))


class Paths:
    """The steps of the shaders that lead to one light's `dot`, and those that follow it."""

    def __init__(self, draw: Draw, light: Light) -> None:
        self._flow = variant(draw).flow
        self.shader = variant(draw).shaders[0 if light.dot.in_vertex_shader else 1]
        self.call = light.dot.node
        arguments = child(self.call, "arguments").named_children
        self.normal = self._behind(arguments[light.side])
        self.way = self._behind(arguments[1 - light.side])
        self.after = self._flow.out_of(self.shader, self.call)

    def _behind(self, argument: Node) -> list[Step]:
        """The argument itself comes last. What also moves the vertex is left out."""
        last = Step(self.shader, argument, "", "", "vec3", True)
        placing = self._flow.into(["gl_Position"])
        return [step for step in self._flow.into(last.reads) if step not in placing] + [last]


def nodes_in(steps: Iterable[Step], *types: str) -> Iterator[tuple[Shader, Node]]:
    seen = set()
    for step in steps:
        for node in descendants(step.value, *types):
            if node.id not in seen:
                seen.add(node.id)
                yield step.shader, node


def operations(steps: Iterable[Step], operator: str, arity: int) -> Iterator[tuple[Shader, Node]]:
    for shader, node in nodes_in(steps, "unary_expression" if arity == 1 else "binary_expression"):
        if shader.text(child(node, "operator")) == operator:
            yield shader, node


def with_operands(steps: Iterable[Step], operator: str, template: str) -> Iterator[Rewrite]:
    """Each use of a binary operator, as the template has it with its two operands."""
    for shader, node in operations(steps, operator, 2):
        left, right = (shader.text(child(node, side)) for side in ("left", "right"))
        if child(node, "left").type == "binary_expression" and template.startswith("{1}"):
            left = f"({left})"
        yield rewrite(shader, node, template.format(left, right))


def without_minus(steps: Iterable[Step]) -> Iterator[Rewrite]:
    for shader, node in operations(steps, "-", 1):
        yield rewrite(shader, node, shader.text(child(node, "argument")))


def with_argument(steps: Iterable[Step], function: str, template: str) -> Iterator[Rewrite]:
    """Each call of a function, as the template has it with that call's arguments."""
    for shader, node in nodes_in(steps, "call_expression"):
        arguments = [shader.text(one) for one in child(node, "arguments").named_children]
        if (
            shader.text(child(node, "function")) == function
            and len(arguments) > template.count("{") - 1
        ):
            yield rewrite(shader, node, template.format(*arguments))


def reading(steps: Iterable[Step], names: set[object]) -> list[tuple[Shader, Node]]:
    """Where the vertex shader reads those variables."""
    return [
        (shader, node)
        for shader, node in nodes_in(steps, "identifier")
        if shader.is_vertex and name_of(shader, node) in names
    ]


def through_matrices(uses: list[tuple[Shader, Node]], function: str, body: str) -> Rewrite:
    """Pass each use through a function of ours. Its `body` has `v`, and matrices A and B."""
    shader, first = uses[0]
    body = body.replace("A", f"{function}_a").replace("B", f"{function}_b")
    header = (
        f"uniform mat4 {function}_a, {function}_b; vec3 {function}(vec3 v) {{ return {body}; }} "
        f"vec4 {function}(vec4 v) {{ return vec4({function}(v.xyz), v.w); }} "
    )
    start = len(shader.code) - len(shader.code.lstrip())
    calls = [instead(node, f"{function}({shader.text(node)})") for _, node in uses]
    return Rewrite(shader, first, (*calls, Edit(start, start, header)))
