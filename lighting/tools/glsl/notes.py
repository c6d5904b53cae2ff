"""A variant of a pair of shaders that puts out any one of its own values, in place of a colour.

Each value has a slot. Wherever the text declares or assigns something, the variant calls
`lighting_note(slot, value)`, which keeps the value if that slot is the one asked for.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from tree_sitter import Node

from lighting.tools.glsl import desktop
from lighting.tools.glsl.flow import Flow
from lighting.tools.glsl.start_values import MAIN, renaming_main, start_values
from lighting.tools.glsl.tree import (
    BASIC_TYPE,
    Edit,
    Shader,
    Variable,
    after,
    before,
    child,
    descendants,
    enclosing,
    instead,
    line_of,
)

# Slots that every pair has. PICK is the triangle's number, its depth, and whether it was discarded.
# WEIGHTS are the shares of that triangle's three corners.
CLIP, COLOUR, PICK, WEIGHTS = range(4)
ABSENT = -1e30  # in a component that a value lacks, and in all four if its line did not run
TEXEL = "lighting_texel"  # what each texture gives, where the real ones are not at hand
_CALL_STRIDE = 1 << 20  # from a dot's slot to the same in its next call
_LOOK_UP = re.compile(r"texture(?!Size|Query)\w*|texelFetch\w*")


class Note(NamedTuple):
    in_vertex_shader: bool
    line: int
    name: str
    type: str
    slots: range  # one, or one for each column of a matrix
    is_input: bool = False


class Dot(NamedTuple):
    """A `dot` in the text. It may run several times, and its result can be forced from outside."""

    in_vertex_shader: bool
    line: int
    names: tuple[str, str]
    slots: tuple[int, int]  # of its arguments, the first time that it runs
    count_slot: int  # how often it has run
    node: Node
    number: int  # among all in the two shaders

    def slots_in(self, call: int) -> tuple[int, int]:
        return self.slots[0] + call * _CALL_STRIDE, self.slots[1] + call * _CALL_STRIDE


_SHARED = f"""
uniform ivec2 lighting_forced;  // a dot's first slot, and which of its calls
uniform vec4 {TEXEL};
const float lighting_absent = {ABSENT};
int lighting_wanted, lighting_wanted_call, lighting_calls = 0, lighting_forced_calls = 0;
float lighting_forced_to;
vec4 lighting_value;
bool lighting_discarded = false;
void lighting_ask(int slot, float cosine) {{
    lighting_wanted = slot % {_CALL_STRIDE};
    lighting_wanted_call = slot / {_CALL_STRIDE};
    lighting_forced_to = cosine;
}}
void lighting_keep(int slot, vec4 value) {{
    // With a branch here, Mesa's time and memory grow as the square of a shader's length.
    bool is_kept = slot == lighting_wanted && !lighting_discarded;
    lighting_value = mix(lighting_value, value, bvec4(is_kept));
}}
float lighting_keep_dot(int slot, vec4 a, vec4 b, float result) {{
    int part = lighting_wanted - slot;
    lighting_calls += int(part >= 0 && part < 3);
    if (lighting_calls == lighting_wanted_call + 1) {{
        lighting_keep(slot, a);
        lighting_keep(slot + 1, b);
    }}
    lighting_keep(slot + 2, vec4(lighting_calls));
    lighting_forced_calls += int(slot == lighting_forced.x);
    return ivec2(slot, lighting_forced_calls - 1) == lighting_forced ? lighting_forced_to : result;
}}
"""
_VERTEX_INPUTS = "in int lighting_index; uniform int lighting_instance;"
_FRAGMENT_INPUTS = """
uniform vec2 lighting_shift;
vec4 lighting_data[4] = vec4[4](vec4(0), vec4(0), vec4(0), vec4(0));
"""
_VERTEX_MAIN = f"""
in int lighting_slot;
in float lighting_cosine;
uniform ivec3 lighting_grid;  // for points: its width, rows for one slot, and all rows
flat out ivec2 lighting_asked;
out vec4 lighting_passed;
out vec4 lighting_weights;  // and the forced cosine
void main() {{
    lighting_ask(lighting_slot, lighting_cosine);
    lighting_weights = vec4(equal(ivec3(gl_VertexID % 3), ivec3(0, 1, 2)), lighting_cosine);
    lighting_value = vec4(lighting_absent);
    gl_Position = vec4(0);
    PROLOGUE
    {MAIN}();
    lighting_keep({CLIP}, gl_Position);
    lighting_asked = ivec2(lighting_slot, gl_VertexID / 3);
    lighting_passed = lighting_value;
    if (lighting_grid.x > 0) {{
        ivec2 cell = ivec2(gl_VertexID % lighting_grid.x, gl_VertexID / lighting_grid.x);
        cell.y += gl_InstanceID * lighting_grid.y;
        gl_Position = vec4((vec2(cell) + 0.5) / vec2(lighting_grid.xz) * 2.0 - 1.0, 0, 1);
    }}
}}
"""
_FRAGMENT_MAIN = f"""
flat in ivec2 lighting_asked;
in vec4 lighting_passed;
in vec4 lighting_weights;
uniform bool lighting_sees_discarded;
uniform bool lighting_paints;
layout(location = 0) out vec4 lighting_out;
void main() {{
    lighting_ask(lighting_asked.x, lighting_weights.w);
    lighting_value = lighting_passed;
    PROLOGUE
    {MAIN}();
    lighting_note({COLOUR}, OUTPUT);
    if (lighting_discarded && !lighting_sees_discarded) discard;
    if (lighting_wanted == {PICK})
        lighting_value = vec4(lighting_asked.y, gl_FragCoord.z, lighting_discarded, 0);
    lighting_out = lighting_wanted == {WEIGHTS} ? lighting_weights : lighting_value;
    if (lighting_paints) {{
        bvec3 lacks = lessThan(lighting_value.xyz, vec3(lighting_absent * 1e-10));
        vec3 painted = lacks.y ? lighting_value.xxx : lighting_value.xyz;
        if (lacks.x) painted = vec3(int(gl_FragCoord.x + gl_FragCoord.y) % 10 < 5 ? 0.45 : 0.55);
        lighting_out = any(isnan(painted)) ? vec4(1, 0, 1, 1) : vec4(painted, 1);
    }}
}}
"""
_STAND_INS = {
    "gl_FragColor": "lighting_data[0]",
    "gl_FragData": "lighting_data",
    "gl_FragCoord": "(gl_FragCoord - vec4(lighting_shift, 0, 0))",
    "gl_VertexID": "lighting_index",
    "gl_InstanceID": "lighting_instance",
}


class Variant:
    def __init__(
        self,
        vertex_text: str,
        fragment_text: str,
        uniforms: frozenset[str] = frozenset(),
        has_textures: bool = True,
    ) -> None:
        """An attribute whose name is among `uniforms` becomes one, as for a single instance."""
        self.notes: list[Note] = []
        self.dots: list[Dot] = []
        self.slot_count = WEIGHTS + 1
        self.is_textured = False
        self._uniforms = uniforms
        self._has_textures = has_textures
        self._slots_in: dict[Node, list[int]] = defaultdict(list)  # by function definition
        self.shaders = (
            Shader(desktop.without_blocks(vertex_text), True),
            Shader(desktop.without_blocks(fragment_text), False),
        )
        self.vertex_text, self.fragment_text = map(self._rewrite, self.shaders)
        self.notes.sort(key=lambda note: (not note.in_vertex_shader, note.line))

    @cached_property
    def flow(self) -> Flow:
        return Flow(self.shaders)

    def shader_of(self, dot: Dot) -> Shader:
        return self.shaders[0 if dot.in_vertex_shader else 1]

    def _rewrite(self, shader: Shader) -> str:
        edits, prologue = start_values(shader)
        edits += renaming_main(shader)
        for variable in shader.variables:
            if variable.scope:
                edits += self._local(shader, variable)
            elif variable.value or _is_input(shader, variable):
                prologue += self._notes_of(shader, variable, _is_input(shader, variable))
        edits += self._statements(shader)
        edits = [*self._fresh_starts(shader), *edits]

        if shader.is_vertex:
            inputs, main = _VERTEX_INPUTS, _VERTEX_MAIN
            for variable in shader.globals_with("in") + shader.globals_with("attribute"):
                if variable.name in self._uniforms:
                    edits.append(_qualified(variable, " uniform "))
        else:
            outputs = shader.globals_with("out")
            edits += [_qualified(variable, " ") for variable in outputs]
            colour = "lighting_data[0]"
            if outputs:
                colour = f"{outputs[0].name}[0]" if outputs[0].length else outputs[0].name
            inputs, main = _FRAGMENT_INPUTS, _FRAGMENT_MAIN.replace("OUTPUT", colour)

        code = re.sub(
            r"\bgl_\w+", lambda word: _STAND_INS.get(word[0], word[0]), shader.edited(edits)
        )
        prologue, code = desktop.respelt(shader, prologue), desktop.respelt(shader, code)
        main = main.replace("PROLOGUE", prologue)
        return desktop.header(shader) + _SHARED + inputs + _overloads(shader) + code + main

    def _fresh_starts(self, shader: Shader) -> Iterator[Edit]:
        """Each call of a helper forgets the one before, whose branches may have been others."""
        for function in descendants(shader.root, "function_definition"):
            if not shader.text(child(function, "declarator")).startswith(("main(", "main ")):
                slots = self._slots_in[function]
                text = "".join(f"lighting_keep({slot}, vec4(lighting_absent));" for slot in slots)
                yield after(child(function, "body").children[0], text)

    def _local(self, shader: Shader, variable: Variable) -> Iterator[Edit]:
        scope = variable.scope
        assert scope
        if scope.type == "function_definition" and "out" not in variable.qualifiers:
            yield after(child(scope, "body").children[0], self._notes_of(shader, variable))
        elif scope.type == "for_statement" and variable.declaration != child(scope, "body"):
            yield before(child(scope, "body"), "{" + self._notes_of(shader, variable))
            yield after(child(scope, "body"), "}")
        elif scope.type == "compound_statement" and (variable.value or shader.is_es):
            parent = variable.declaration.parent
            if parent and parent.type in ("compound_statement", "case_statement"):
                yield after(variable.declaration, self._notes_of(shader, variable))

    def _statements(self, shader: Shader) -> Iterator[Edit]:
        kinds = "assignment_expression", "update_expression", "return_statement", "call_expression"
        for node in descendants(shader.root, *kinds, "expression_statement"):
            function = enclosing(node, "function_definition")
            if not function:
                continue
            returns = shader.text(child(function, "type"))
            if node.type == "call_expression":
                yield from self._dot(shader, node)
                yield from self._look_up(shader, node)
            elif node.type == "expression_statement":
                if shader.text(node).strip("; \n") == "discard":
                    slot = self._add(shader, node, "discard", "bool")
                    leave = "return;" if returns == "void" else ""
                    noted = f"lighting_note({slot}, true); lighting_discarded = true;"
                    yield instead(node, f"{{ {noted} {leave} }}")
            elif node.type == "return_statement":
                if node.named_children and BASIC_TYPE.fullmatch(returns):
                    yield from self._wrapped(shader, node.named_children[0], "return", returns)
            else:
                yield from self._assignment(shader, node)

    def _assignment(self, shader: Shader, node: Node) -> Iterator[Edit]:
        target = node.named_children[0]
        name, (kind, length) = shader.text(target), shader.type_of(target)
        place = node.parent.type if node.parent else ""
        is_plain = (
            node.type == "assignment_expression" and not length and kind not in shader.structs
        )
        if is_plain and place != "for_statement":
            yield from self._wrapped(shader, node, name, kind)
        elif place == "expression_statement" and not re.search(r"\+\+|--|\(", name):
            for leaf, leaf_type in _leaves(shader, name, kind, length):
                yield after(
                    node, f", lighting_note({self._add(shader, node, leaf, leaf_type)}, {leaf})"
                )

    def _dot(self, shader: Shader, call: Node) -> Iterator[Edit]:
        function, arguments = child(call, "function"), child(call, "arguments")
        is_dot = shader.text(function) == "dot" and "dot" not in shader.functions
        if is_dot and len(arguments.named_children) == 2 and not shader.is_constant(call):
            first, second = (" ".join(shader.text(a).split()) for a in arguments.named_children)
            slot = self.slot_count
            self.slot_count += 3
            where = shader.is_vertex, line_of(call)
            self.dots.append(
                Dot(*where, (first, second), (slot, slot + 1), slot + 2, call, len(self.dots))
            )
            yield Edit(function.start_byte, arguments.start_byte + 1, f"lighting_dot({slot}, ")

    def _look_up(self, shader: Shader, call: Node) -> Iterator[Edit]:
        name = shader.text(child(call, "function"))
        if _LOOK_UP.fullmatch(name) and name not in shader.functions:
            self.is_textured = True
            if not self._has_textures:
                sampler, _ = shader.type_of(child(call, "arguments").named_children[0])
                yield instead(call, f"{TEXEL}.x" if "Shadow" in sampler else TEXEL)

    def _wrapped(self, shader: Shader, node: Node, name: str, kind: str) -> Iterator[Edit]:
        yield before(node, f" lighting_note({self._add(shader, node, name, kind)}, (")
        yield after(node, "))")

    def _notes_of(self, shader: Shader, variable: Variable, is_input: bool = False) -> str:
        leaves = _leaves(shader, variable.name, variable.type, variable.length)
        slots = [self._add(shader, variable.identifier, *leaf, is_input) for leaf in leaves]
        pairs = zip(slots, leaves, strict=True)
        return "".join(f"lighting_note({slot}, {name});" for slot, (name, _) in pairs)

    def _add(self, shader: Shader, node: Node, name: str, kind: str, is_input: bool = False) -> int:
        first = self.slot_count
        self.slot_count += int(kind[3]) if kind.startswith("mat") else 1
        slots = range(first, self.slot_count)
        if function := enclosing(node, "function_definition"):
            self._slots_in[function] += slots
        name = "".join(name.split())
        self.notes.append(Note(shader.is_vertex, line_of(node), name, kind, slots, is_input))
        return first


variant_of = lru_cache(maxsize=64)(Variant)


def _qualified(variable: Variable, qualifier: str) -> Edit:
    previous = variable.declaration.prev_sibling
    return Edit(previous.end_byte if previous else 0, variable.declaration.start_byte, qualifier)


def _is_input(shader: Shader, variable: Variable) -> bool:
    if shader.is_vertex or "uniform" in variable.qualifiers:
        return bool(variable.qualifiers & {"uniform", "in", "attribute"})
    # A varying that is never read may be missing from the vertex shader.
    return bool(variable.qualifiers & {"in", "varying"}) and variable.name in shader.used


def _leaves(shader: Shader, name: str, kind: str, length: str | None) -> list[tuple[str, str]]:
    """The parts that are numbers, vectors or matrices. Of an array, the first eight."""
    if length:
        constants = {v.name: shader.text(v.value) for v in shader.globals_with("const") if v.value}
        length = constants.get(length, length)
        elements = [f"{name}[{i}]" for i in range(min(int(length), 8) if length.isdigit() else 0)]
        return [leaf for element in elements for leaf in _leaves(shader, element, kind, None)]
    if BASIC_TYPE.fullmatch(kind):
        return [(name, kind)]
    fields = shader.structs.get(kind, ()) if name.count(".") < 4 else ()
    return [leaf for f in fields for leaf in _leaves(shader, f"{name}.{f.name}", f.type, f.length)]


def _overloads(shader: Shader) -> str:
    def padded(value: str, size: int) -> str:
        return f"vec4({value}{', lighting_absent' * (4 - size)})"

    lines = []
    for scalar, letter in ("float", ""), ("int", "i"), ("bool", "b"), ("uint", "u"):
        for size in 1, 2, 3, 4:
            kind = scalar if size == 1 else f"{letter}vec{size}"
            keep = f"lighting_keep(slot, {padded('v', size)});"
            lines.append(f"{kind} lighting_note(int slot, {kind} v) {{ {keep} return v; }}")
            if scalar == "float":
                arguments = f"slot, {padded('a', size)}, {padded('b', size)}, dot(a, b)"
                lines.append(
                    f"float lighting_dot(int slot, {kind} a, {kind} b) "
                    f"{{ return lighting_keep_dot({arguments}); }}"
                )
    matrices = re.findall(r"\bmat([234])(?:x([234]))?\b", shader.code)
    for columns, rows in sorted({(int(c), int(r or c)) for c, r in matrices}):
        kind = f"mat{columns}x{rows}"
        keep = "".join(
            f"lighting_keep(slot + {c}, {padded(f'v[{c}]', rows)});" for c in range(columns)
        )
        lines.append(f"{kind} lighting_note(int slot, {kind} v) {{ {keep} return v; }}")
    return "\n".join(lines) + "\n"
