"""What WebGL 1 asks of a shader, and does for it, beyond a driver's `#version 100`."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from lighting.tools.glsl.preprocess import WEBGL_EXTENSIONS
from lighting.tools.glsl.start_values import MAIN, renaming_main, start_values
from lighting.tools.glsl.tree import Edit, Shader, Variable, after, child, descendants, line_of
from lighting.tools.messages import webgl as say

Objection = tuple[int, str]  # the line, and the cause
_EXTENSION = re.compile(r"extension\s+(\w+)\s*:\s*(\w+)")


def as_a_browser_runs_it(shader: Shader) -> str:
    """With variables that start at zero, and every float of 32 bits. Lines keep their numbers."""
    edits, prologue = start_values(shader)
    edits += _beyond_drivers(shader)
    code = shader.edited(edits)
    if prologue and "main" in shader.functions:
        code = shader.edited(edits + renaming_main(shader))
        code += f"void main() {{ {prologue} {MAIN}(); }}"
    # A browser takes #extension anywhere, and a driver only at the top.
    lines = shader.extensions.values()
    known = [line for line in lines if any(name in line for name in WEBGL_EXTENSIONS)]
    start = "\n".join(["#version 100", *known, "#line 1\n"]) if known else "#version 100"
    return start + re.sub(r"\b(lowp|mediump)\b", "highp", code) + "\n"


def _beyond_drivers(shader: Shader) -> Iterator[Edit]:
    """A browser lets a parameter go unnamed, and overlooks a varying that is never read."""
    for number, parameter in enumerate(descendants(shader.root, "parameter_declaration")):
        if not parameter.child_by_field_name("declarator") and shader.text(parameter) != "void":
            yield after(parameter, f" lighting_unnamed{number}")
    for variable in shader.globals_with("varying"):
        if not shader.is_vertex and variable.name not in shader.used:
            yield after(variable.identifier, "_unread")
    for stated in re.finditer(r"invariant\s+(gl_FragCoord|gl_PointCoord)\s*;", shader.code):
        if shader.code.count(stated[1]) == 1:
            yield Edit(*stated.span(), "")


def objections(shader: Shader) -> list[Objection]:
    if shader.root.has_error:  # only the text can be trusted
        return sorted(_spellings(shader))
    rules = (_spellings, _names, _extensions, _loops, _indexing, _globals, _structs, _later_glsl)
    return sorted(objection for rule in rules for objection in rule(shader))


def link_objections(vertex: Shader, fragment: Shader, vertex_file: str) -> Iterator[Objection]:
    """The lines are the fragment shader's."""
    twins = {one.name: one for one in vertex.globals_with("varying")}
    for variable in fragment.globals_with("varying"):
        if variable.name in fragment.used and variable.name not in twins:
            yield line_of(variable.identifier), say.NO_VARYING(file=vertex_file, name=variable.name)

    twins = {name: twin for name, twin in twins.items() if name in fragment.used}
    twins |= {one.name: one for one in vertex.globals_with("uniform")}
    for variable in fragment.globals_with("varying") + fragment.globals_with("uniform"):
        if not (twin := twins.get(variable.name)):
            continue
        here, there = _shape(variable), _shape(twin)
        if not all((one.length or "0").isdigit() for one in (variable, twin)):
            here, there = variable.type, twin.type  # the driver works such lengths out
        is_shared = "uniform" in twin.qualifiers and variable.name in fragment.used & vertex.used
        if here == there and is_shared:  # precision counts only then
            here, there = _full_type(fragment, variable), _full_type(vertex, twin)
        if here != there:
            cause = say.NOT_ALIKE(name=variable.name, here=here, there=there, file=vertex_file)
            yield line_of(variable.identifier), cause


def _shape(variable: Variable) -> str:
    return f"{variable.type}[{variable.length}]" if variable.length else variable.type


def _full_type(shader: Shader, variable: Variable) -> str:
    if variable.type in shader.structs:
        fields = shader.structs[variable.type]
        return f"{{{', '.join(_full_type(shader, f) for f in fields if f.type != variable.type)}}}"
    if variable.type.startswith(("b", "sampler")):
        return variable.type
    family = "int" if variable.type.startswith("i") else "float"
    so_far = shader.code[: variable.identifier.start_byte]
    stated = [*variable.qualifiers & {"lowp", "mediump", "highp"}]
    defaults = re.findall(rf"precision\s+(\w+)\s+{family}", so_far)
    precision = stated or defaults[-1:] or ["highp" if shader.is_vertex else "mediump"]
    return f"{precision[0]} {variable.type}"


def _names(shader: Shader) -> Iterator[Objection]:
    for node in descendants(shader.root, "identifier", "field_identifier", "type_identifier"):
        name = shader.text(node)
        if name.startswith(("webgl_", "_webgl_")) or "__" in name:
            yield line_of(node), say.RESERVED(name=name)
        elif len(name) > 256:
            yield line_of(node), say.LONG_NAME()


def _extensions(shader: Shader) -> Iterator[Objection]:
    for number, line in shader.extensions.items():
        found = _EXTENSION.search(line)
        if found and found[2] == "require" and found[1] not in WEBGL_EXTENSIONS:
            yield number, say.NO_EXTENSION(name=found[1])


def _loops(shader: Shader) -> Iterator[Objection]:
    for loop in descendants(shader.root, "for_statement", "while_statement", "do_statement"):
        if not _is_counted(shader, loop):
            yield line_of(loop), say.LOOP()


def _is_counted(shader: Shader, loop: Node) -> bool:
    first, test, step = map(loop.child_by_field_name, ("initializer", "condition", "update"))
    counters = [variable for variable in shader.variables if variable.declaration == first]
    if len(counters) != 1 or counters[0].type not in ("int", "float"):
        return False
    [counter] = counters

    def is_counter(node: Node) -> bool:
        return shader.text(node).strip("() ") == counter.name and shader.base_of(node) == counter

    def has_constant(node: Node | None, operators: str) -> bool:
        while node and node.type == "parenthesized_expression":
            node = node.named_children[0]
        operator = node and node.child_by_field_name("operator")
        if not (node and operator and shader.text(operator) in operators.split()):
            return False
        left, *right = node.named_children
        return is_counter(left) and all(map(shader.is_constant, right))

    return (
        bool(counter.value and shader.is_constant(counter.value))
        and has_constant(test, "< <= > >= == !=")
        and has_constant(step, "++ -- += -=")
        and not any(map(is_counter, _written(shader, child(loop, "body"))))
    )


def _written(shader: Shader, body: Node) -> Iterator[Node]:
    for node in descendants(body, "assignment_expression", "update_expression"):
        yield node.named_children[0]
    for call in descendants(body, "call_expression"):
        name = shader.text(child(call, "function"))
        overloads = [child(one, "parameters") for one in shader.functions.get(name, ())]
        for place, argument in enumerate(child(call, "arguments").named_children):
            parameters = [one for its in overloads for one in its.named_children[place : place + 1]]
            qualifiers = [v.qualifiers for v in shader.variables if v.declaration in parameters]
            if qualifiers and all(words & {"out", "inout"} for words in qualifiers):
                yield argument


def _indexing(shader: Shader) -> Iterator[Objection]:
    counters = [one for one in shader.variables if one.scope and one.scope.type == "for_statement"]
    for node in descendants(shader.root, "subscript_expression"):
        base = shader.base_of(node)
        is_uniform = base and "uniform" in base.qualifiers and not base.type.startswith("sampler")
        is_free = is_uniform and shader.is_vertex
        if not (is_free or shader.is_constant(child(node, "index"), counters)):
            yield line_of(node), say.INDEX()


def _globals(shader: Shader) -> Iterator[Objection]:
    inputs = {"attribute", "varying"}
    allowed = [one for one in shader.variables if not (one.scope or one.qualifiers & inputs)]
    for variable in allowed:
        if variable.value and not shader.is_constant(variable.value, allowed):
            yield line_of(variable.value), say.GLOBAL_VALUE()


def _structs(shader: Shader) -> Iterator[Objection]:
    depths: dict[str, int] = {}
    for name, fields in shader.structs.items():
        depths[name] = 1 + max((depths.get(field.type, 0) for field in fields), default=0)
        if depths[name] > 4:
            yield line_of(fields[0].identifier), say.DEEP_STRUCT()
    for choice in descendants(shader.root, "conditional_expression"):
        if _type_name(shader, child(choice, "alternative")) in shader.structs:
            yield line_of(choice), say.STRUCT_CHOICE()
    for node in descendants(shader.root, "assignment_expression"):
        fields = shader.structs.get(shader.type_of(child(node, "left"))[0], [])
        if any(field.length for field in fields):
            yield line_of(node), say.STRUCT_WITH_ARRAY()


def _spellings(shader: Shader) -> Iterator[Objection]:
    patterns = {
        r"(?<![\w.])(\d+\.\d*|\.\d+|\d+(?=[eE]))([eE][-+]?\d+)?[fF]\b": say.FLOAT_SUFFIX(),
        r"\b(float|int|bool|[bi]?vec\d|mat\d)\s*\[": say.ARRAY_SIZE(),
        r"\bsampler(1D|3D|\w*Shadow|2DArray)\b": say.NO_SAMPLER(),
    }
    if not any("draw_buffers" in line for line in shader.extensions.values()):
        patterns[r"\bgl_FragData\s*\[\s*[1-9]"] = say.FRAG_DATA()
    for pattern, cause in patterns.items():
        if found := re.search(pattern, shader.code):
            yield shader.code.count("\n", 0, found.start()) + 1, cause


def _later_glsl(shader: Shader) -> Iterator[Objection]:
    """What drivers let through from later versions of the language."""
    for node in shader.root.named_children:
        ends_struct = node.prev_sibling and node.prev_sibling.type == "struct_specifier"
        if shader.text(node) == ";" and not ends_struct:
            yield line_of(node), say.LONE_SEMICOLON()
    of_floats = {"abs", "sign", "min", "max", "clamp"} - shader.functions.keys()
    for call in descendants(shader.root, "call_expression"):
        name = shader.text(child(call, "function"))
        arguments = child(call, "arguments").named_children
        if name in of_floats and arguments and _is_whole(shader, arguments[0]):
            yield line_of(call), say.TAKES_FLOATS(name=name)


def _is_whole(shader: Shader, node: Node) -> bool:
    """Both sides of a sum are of one kind, so its first term tells."""
    while node.type in ("binary_expression", "unary_expression", "parenthesized_expression"):
        node = node.named_children[0]
    if node.type == "number_literal":
        return bool(re.fullmatch(r"[-+]?(\d+|0[xX]\w+)", shader.text(node)))
    return bool(re.fullmatch(r"int|ivec\d", _type_name(shader, node)))


def _type_name(shader: Shader, node: Node) -> str:
    """Of a variable, or of a constructor's call."""
    constructor = node.child_by_field_name("function")
    return shader.text(constructor) if constructor else shader.type_of(node)[0]
