"""What variables hold before a shader gives them anything: zero, in WebGL and nowhere else."""

from lighting.tools.glsl.tree import BASIC_TYPE, Edit, Shader, Variable, after, child, instead

MAIN = "lighting_main"  # the shader's own, once another main calls it
_FED_FROM_OUTSIDE = {"uniform", "attribute", "in", "inout", "const"}


def start_values(shader: Shader) -> tuple[list[Edit], str]:
    """Edits to the text, and statements that must run before its main."""
    edits, prologue = [], ""
    for variable in shader.variables:
        if variable.value and not variable.scope and not shader.is_constant(variable.value):
            # Browsers let a global start from a uniform. Drivers want that done in a function.
            if "const" not in variable.qualifiers:
                edits.append(Edit(variable.identifier.end_byte, variable.value.end_byte, ""))
                prologue += f"{variable.name} = {shader.text(variable.value)};"
        elif shader.is_es and _starts_undefined(shader, variable):
            zeroing = _zeroing(shader, variable.name, variable.type, variable.length)
            if not variable.scope:
                prologue += zeroing
            elif variable.scope.type == "function_definition":
                edits.append(after(child(variable.scope, "body").children[0], zeroing))
            elif BASIC_TYPE.fullmatch(variable.type) and not variable.length:
                edits.append(after(variable.identifier, f" = {variable.type}(0)"))
            elif variable.declaration.parent == variable.scope:
                edits.append(after(variable.declaration, zeroing))
    return edits, prologue


def renaming_main(shader: Shader) -> list[Edit]:
    return [instead(child(one, "declarator"), MAIN) for one in shader.functions.get("main", ())]


def _starts_undefined(shader: Shader, variable: Variable) -> bool:
    if variable.declaration.type == "parameter_declaration":
        return "out" in variable.qualifiers and variable.scope != variable.declaration
    is_read_only = "varying" in variable.qualifiers and not shader.is_vertex
    return not (variable.value or is_read_only or variable.qualifiers & _FED_FROM_OUTSIDE)


def _zeroing(shader: Shader, name: str, kind: str, length: str | None, depth: int = 0) -> str:
    if length:
        i = f"lighting_i{depth}"
        element = _zeroing(shader, f"{name}[{i}]", kind, None, depth + 1)
        return f"for (int {i} = 0; {i} < {' '.join(length.split())}; {i}++) {{ {element} }}"
    if BASIC_TYPE.fullmatch(kind):
        return f"{name} = {kind}(0);"
    fields = shader.structs.get(kind, ()) if depth < 16 else ()  # a struct may shadow its field's
    return "".join(
        _zeroing(shader, f"{name}.{field.name}", field.type, field.length, depth + 1)
        for field in fields
    )
