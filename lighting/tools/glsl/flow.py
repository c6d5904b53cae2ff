"""Which statements of a pair of shaders a value comes from, and which it goes on to."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from tree_sitter import Node

from lighting.tools.glsl.tree import (
    BASIC_TYPE,
    Shader,
    Variable,
    child,
    descendants,
    enclosing,
)

Name = str | tuple[bool, int]  # a global's, which both shaders share, or where a local is declared


class Step(NamedTuple):
    """An expression whose value is kept: assigned, returned, or passed to a function."""

    shader: Shader
    value: Node
    target: Name
    type: str
    is_argument: bool = False

    @property
    def order(self) -> tuple[bool, int]:
        return not self.shader.is_vertex, self.value.start_byte

    @property
    def reads(self) -> set[Name]:
        return {name_of(self.shader, node) for node in descendants(self.value, "identifier")}


class Flow:
    def __init__(self, shaders: tuple[Shader, Shader]) -> None:
        steps = (step for shader in shaders for step in _steps(shader))
        self.steps = sorted(steps, key=lambda step: step.order)
        self._writers: dict[Name, list[Step]] = defaultdict(list)
        self._readers: dict[Name, list[Step]] = defaultdict(list)
        for step in self.steps:
            self._writers[step.target].append(step)
            for name in step.reads:
                self._readers[name].append(step)
        outputs = [variable.name for variable in shaders[1].globals_with("out")]
        self.colouring = self.into(["gl_FragColor", "gl_FragData", *outputs])
        self.placing = self.into(["gl_Position"])

    def into(self, names: Iterable[Name]) -> list[Step]:
        """The steps behind those variables, in the order of the text."""
        found = _reachable(names, self._writers, lambda step: step.reads)
        return [step for step in self.steps if step in found]

    def out_of(self, shader: Shader, node: Node) -> list[Step]:
        """The step that holds that expression, and all that follow from it."""
        first = {step for step in self.steps if step.shader is shader and _holds(step.value, node)}
        targets = {step.target for step in first}
        found = first | _reachable(targets, self._readers, lambda step: [step.target])
        return [step for step in self.steps if step in found]

    def reaches(self, shader: Shader, node: Node, later: Node) -> bool:
        """Whether the value of one expression goes into another of the same shader."""
        reads = {name_of(shader, name) for name in descendants(later, "identifier")}
        targets = {step.target for step in self.out_of(shader, node)}
        return _holds(later, node) or bool(reads & targets)


def _reachable(
    names: Iterable[Name],
    steps_of: dict[Name, list[Step]],
    leads_to: Callable[[Step], Iterable[Name]],
) -> set[Step]:
    found: set[Step] = set()
    waiting = list(names)
    seen = set(waiting)
    while waiting:
        for step in steps_of.get(waiting.pop(), ()):
            found.add(step)
            new = set(leads_to(step)) - seen
            seen |= new
            waiting += new
    return found


def name_of(shader: Shader, identifier: Node) -> Name:
    variable, parent = shader.resolve(identifier), identifier.parent
    if variable and variable.scope:
        return _declared(shader, variable)
    is_plain = variable and (BASIC_TYPE.fullmatch(variable.type) or variable.type in shader.structs)
    is_block = not is_plain and not shader.text(identifier).startswith("gl_")
    if is_block and parent and parent.type == "field_expression":
        return shader.text(child(parent, "field"))  # each shader has its own name for the block
    return shader.text(identifier)


def _declared(shader: Shader, variable: Variable) -> Name:
    return (shader.is_vertex, variable.identifier.start_byte) if variable.scope else variable.name


def _steps(shader: Shader) -> Iterator[Step]:
    for variable in shader.variables:
        if variable.value:
            target = _declared(shader, variable)
            yield Step(shader, variable.value, target, variable.type)
    for node in descendants(shader.root, "assignment_expression"):
        left = child(node, "left")
        for identifier in list(descendants(left, "identifier"))[:1]:
            target, text = name_of(shader, identifier), shader.text(left)
            kind = "vec4" if text in ("gl_FragColor", "gl_Position") else shader.type_of(left)[0]
            yield Step(shader, child(node, "right"), target, kind)
    for node in descendants(shader.root, "return_statement"):
        if node.named_children and (function := enclosing(node, "function_definition")):
            name = shader.text(child(child(function, "declarator"), "declarator"))
            kind = shader.text(child(function, "type"))
            yield Step(shader, node.named_children[0], name, kind)
    for call in descendants(shader.root, "call_expression"):
        yield from _arguments(shader, call)


def _arguments(shader: Shader, call: Node) -> Iterator[Step]:
    arguments = child(call, "arguments").named_children
    for declarator in shader.functions.get(shader.text(child(call, "function")), ()):
        declarations = child(declarator, "parameters").named_children
        parameters = [one for one in shader.variables if one.declaration in declarations]
        for argument, parameter in zip(arguments, parameters, strict=False):
            inner = _declared(shader, parameter)
            yield Step(shader, argument, inner, parameter.type, True)
            if parameter.qualifiers & {"out", "inout"} and argument.type == "identifier":
                outer = name_of(shader, argument)
                yield Step(shader, parameter.identifier, outer, parameter.type, True)


def _holds(outer: Node, inner: Node) -> bool:
    return outer.start_byte <= inner.start_byte and inner.end_byte <= outer.end_byte
