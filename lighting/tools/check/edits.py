"""Small edits to a learner's shaders, to try as repairs."""

import re
from collections.abc import Container, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from tree_sitter import Node

from lighting.tools.capture.replay import variant
from lighting.tools.capture.snapshot import Draw
from lighting.tools.check import places
from lighting.tools.check.lights import Light
from lighting.tools.check.view import View
from lighting.tools.glsl.flow import Name, Step, name_of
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

    def apply(self, view: View) -> Draw:
        draw, text = view.draw, self.shader.source_with(self.edits)
        if self.shader.is_vertex:
            return replace(draw, vertex=replace(draw.vertex, text=text))
        return replace(draw, fragment=replace(draw.fragment, text=text))


class Paths:
    """The steps of the shaders that lead to one light's `dot`, and those that follow it."""

    def __init__(self, draw: Draw, light: Light) -> None:
        self._flow = variant(draw).flow
        shader = variant(draw).shader_of(light.dot)
        self.dot = Step(shader, light.dot.node, "", "float")
        self.place = places.in_shader(draw, shader, light.dot.node)
        arguments = child(light.dot.node, "arguments").named_children
        self.normal = self._behind(arguments[light.side])
        self.way = self._behind(arguments[1 - light.side])
        self.after = self._flow.out_of(shader, light.dot.node)

    @property
    def is_divided(self) -> bool:
        """Whether the line of the `dot` goes on to divide by a length."""
        text = self.dot.shader.text(self.after[0].value) if self.after else ""
        return bool(re.search(r"dot.*/.*(length|distance|sqrt)", text, re.DOTALL))

    def last_steps(self, steps: list[Step]) -> list[Step]:
        """Where a vector is best put right: where its own shader makes it, or else in the `dot`."""
        own = [step for step in steps if step.shader is self.dot.shader and step.type == "vec3"]
        return [step for step in own[::-1] if not step.is_argument][:2] + steps[-1:]

    def products_of_two_terms(self) -> Iterator[Rewrite]:
        """As sums. Two terms of light each hold the same colour, which no true product does."""
        geometry = {name for step in self.normal + self.way for name in step.reads}
        lit = {step.target for step in self.after}
        for shader, node in _nodes(self.after, "binary_expression"):
            left, sign, right = node.children
            reads = [Step(shader, side, "", "").reads for side in (left, right)]
            behind = [
                names.union(*(step.reads for step in self._flow.into(names))) for names in reads
            ]
            colours: set[Name] = {one.name for one in shader.variables if "vec" in one.type}
            colours |= {step.target for step in self._flow.steps if "vec" in step.type}
            shared = (behind[0] & behind[1] & colours) - geometry
            if shader.text(sign) == "*" and shared and bool(reads[0] & lit) != bool(reads[1] & lit):
                yield _rewrite(shader, node, f"{shader.text(left)} + {shader.text(right)}")

    def _behind(self, argument: Node) -> list[Step]:
        """The argument itself comes last. What also moves the vertex is left out."""
        last = Step(self.dot.shader, argument, "", "vec3", is_argument=True)
        placing = self._flow.placing
        return [step for step in self._flow.into(last.reads) if step not in placing] + [last]


def wrapped(steps: Iterable[Step], template: str) -> Iterator[Rewrite]:
    for step in steps:
        is_bracketed = step.value.type == "parenthesized_expression"
        inner = step.value.named_children[0] if is_bracketed else step.value
        yield _rewrite(step.shader, step.value, template.format(step.shader.text(inner)))


def with_operands(steps: Iterable[Step], operator: str, template: str) -> Iterator[Rewrite]:
    """Each use of a binary operator, as the template has it with its two operands."""
    for shader, node in _nodes(steps, "binary_expression"):
        left, sign, right = map(shader.text, node.children)
        if child(node, "left").type == "binary_expression" and template.startswith("{1}"):
            left = f"({left})"
        if sign == operator:
            yield _rewrite(shader, node, template.format(left, right))


def without_minus(steps: Iterable[Step]) -> Iterator[Rewrite]:
    for shader, node in _nodes(steps, "unary_expression"):
        sign, operand = map(shader.text, node.children)
        if sign == "-":
            yield _rewrite(shader, node, operand)


def with_arguments(steps: Iterable[Step], function: str, template: str) -> Iterator[Rewrite]:
    """Each call of a function, as the template has it with that call's arguments."""
    for shader, node in _nodes(steps, "call_expression"):
        if shader.text(child(node, "function")) == function:
            arguments = map(shader.text, child(node, "arguments").named_children)
            yield _rewrite(shader, node, template.format(*arguments))


def reading(steps: Iterable[Step], names: Container[Name]) -> list[tuple[Shader, Node]]:
    """Where the vertex shader reads those variables."""
    uses = _nodes(steps, "identifier")
    return [
        (shader, node)
        for shader, node in uses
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


def _rewrite(shader: Shader, node: Node, text: str) -> Rewrite:
    return Rewrite(shader, node, (instead(node, text),))


def _nodes(steps: Iterable[Step], kind: str) -> list[tuple[Shader, Node]]:
    found = ((step.shader, node) for step in steps for node in descendants(step.value, kind))
    return list(dict.fromkeys(found))
