"""One shader, parsed: its variables, what each name means, and a way to edit its text."""

import ctypes
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

import tree_sitter_glsl
from tree_sitter import Language, Node, Parser

from lighting.tools.glsl.preprocess import preprocess

BASIC_TYPE = re.compile(r"float|u?int|bool|[biu]?vec[234]|mat[234](x[234])?")
# The grammar is C's at heart. It is shown the text with these blanked out or respelt.
_QUALIFIERS = r"precision\s[^;]*;|invariant\s+\w+(\s*,\s*\w+)*\s*;|\b(in|out|inout|const|uniform"
_QUALIFIERS += r"|attribute|varying|invariant|lowp|mediump|highp)\b"
_LATER_QUALIFIERS = r"\blayout\s*\([^)]*\)|\b(flat|smooth|noperspective|centroid)\b"
_NOT_KEYWORDS = (
    r"\b(flat|smooth|noperspective|centroid|layout|sample|patch|buffer|shared|precise|coherent"
    r"|restrict|readonly|writeonly|subroutine|char|signed|auto|register|NULL|TRUE|FALSE|\w+_t)\b"
)


def _language() -> Language:
    """The grammar's package hands over a bare address, which tree-sitter wants in a capsule."""
    pointer, text = ctypes.c_void_p, ctypes.c_char_p
    signature = ctypes.PYFUNCTYPE(ctypes.py_object, pointer, text, pointer)
    capsule = signature(("PyCapsule_New", ctypes.pythonapi))
    return Language(capsule(tree_sitter_glsl.language(), _CAPSULE_NAME, None))


_CAPSULE_NAME = b"tree_sitter.Language"
_PARSER = Parser(_language())


class Edit(NamedTuple):
    start: int
    end: int
    text: str


def before(node: Node, text: str) -> Edit:
    return Edit(node.start_byte, node.start_byte, text)


def after(node: Node, text: str) -> Edit:
    return Edit(node.end_byte, node.end_byte, text)


def instead(node: Node, text: str) -> Edit:
    return Edit(node.start_byte, node.end_byte, text)


def child(node: Node, name: str) -> Node:
    found = node.child_by_field_name(name)
    assert found, f"a {node.type} has a {name}"
    return found


def descendants(node: Node, *types: str) -> Iterator[Node]:
    """In the order of the text, and the node itself too."""
    stack = [node]
    while stack:
        node = stack.pop()
        if node.type in types:
            yield node
        stack += node.named_children[::-1]


def enclosing(node: Node, *types: str) -> Node | None:
    parent = node.parent
    while parent and parent.type not in types:
        parent = parent.parent
    return parent


def line_of(node: Node) -> int:
    return node.start_point[0] + 1


class Variable(NamedTuple):
    name: str
    type: str
    length: str | None  # of an array, as written
    qualifiers: frozenset[str]
    identifier: Node
    value: Node | None
    declaration: Node
    scope: Node | None  # None for a global


class Shader:
    def __init__(self, text: str, is_vertex: bool) -> None:
        self.is_vertex = is_vertex
        self.code, self.version, self.is_es, self.extensions = preprocess(text)
        qualifiers = f"{_QUALIFIERS}|{_LATER_QUALIFIERS}" if self.version >= 130 else _QUALIFIERS
        shown = re.sub(qualifiers, lambda found: re.sub(r"\S", " ", found[0]), self.code)
        shown = re.sub(_NOT_KEYWORDS, lambda found: "Z" + found[0][1:], shown).replace("^^", "||")
        self.root = _PARSER.parse(shown.encode()).root_node

        self.structs = {
            self.text(struct.child_by_field_name("name") or struct): [
                field
                for declaration in child(struct, "body").named_children
                for field in self._declared_by(declaration)
            ]
            for struct in descendants(self.root, "struct_specifier")
            if struct.child_by_field_name("body")
        }
        self.variables = [
            variable
            for declaration in descendants(self.root, "declaration", "parameter_declaration")
            for variable in self._declared_by(declaration)
        ]
        self._by_name = defaultdict(list)
        for variable in self.variables:
            self._by_name[variable.name].append(variable)
        self.functions: dict[str, list[Node]] = {}  # each name's declarators, prototypes too
        for declarator in descendants(self.root, "function_declarator"):
            name = self.text(child(declarator, "declarator"))
            self.functions.setdefault(name, []).append(declarator)

    def text(self, node: Node) -> str:
        return self.code[node.start_byte : node.end_byte]

    def edited(self, edits: Iterable[Edit]) -> str:
        parts, done = [], 0
        for start, end, text in sorted(edits, key=lambda edit: edit[:2]):
            if start >= done:  # else it lies in a part that has been replaced
                parts += [self.code[done:start], text, "\n" * self.code.count("\n", start, end)]
                done = end
        return "".join(parts) + self.code[done:]

    def source_with(self, edits: Iterable[Edit]) -> str:
        """A whole shader again, with every line still at its own number."""
        lines = self.edited(edits).split("\n")
        for number, line in self.extensions.items():
            lines[number - 1] = line
        if self.version != 110:
            profile = " es" if self.is_es and self.version > 100 else ""
            lines[0] = f"#version {self.version}{profile}"
        return "\n".join(lines)

    @cached_property
    def used(self) -> set[str]:
        """The globals that stand somewhere besides their declaration."""
        return {
            variable.name
            for node in descendants(self.root, "identifier")
            if (variable := self.resolve(node))
            and not variable.scope
            and variable.identifier != node
        }

    def globals_with(self, qualifier: str) -> list[Variable]:
        return [one for one in self.variables if not one.scope and qualifier in one.qualifiers]

    def resolve(self, identifier: Node) -> Variable | None:
        """The declaration that a name means where it stands."""
        place = identifier.start_byte
        for variable in reversed(self._by_name.get(self.text(identifier), ())):
            own_value = variable.value and place < variable.value.end_byte
            declared = variable.identifier.start_byte <= place and not own_value
            if declared and (not variable.scope or place < variable.scope.end_byte):
                return variable
        return None

    def base_of(self, node: Node) -> Variable | None:
        """The `a` of `a.b[i].c`."""
        while node.type in ("field_expression", "subscript_expression", "parenthesized_expression"):
            node = node.named_children[0]
        return self.resolve(node) if node.type == "identifier" else None

    def type_of(self, node: Node) -> tuple[str, str | None]:
        """Of something that can be assigned to, with its length. A part of a vector is "float"."""
        if node.type == "identifier" and (variable := self.resolve(node)):
            return variable.type, variable.length
        if node.type in ("field_expression", "subscript_expression", "parenthesized_expression"):
            kind, length = self.type_of(node.named_children[0])
            if node.type == "parenthesized_expression":
                return kind, length
            if length:
                return kind, None
            for field in self.structs.get(kind, ()):
                if field.name == self.text(node.named_children[-1]):
                    return field.type, field.length
        return "float", None

    def is_constant(self, node: Node, also: Iterable[Variable] = ()) -> bool:
        """Whether it is a constant expression, if the variables in `also` count as constants."""
        for part in descendants(node, "identifier", "assignment_expression", "update_expression"):
            name = self.text(part)
            if part.type != "identifier":
                return False
            if part.parent and part.parent.child_by_field_name("function") == part:
                if name in self.functions or re.match("texture|dFd|fwidth", name):
                    return False
            elif variable := self.resolve(part):
                is_const = "const" in variable.qualifiers and variable.value is not None
                if not is_const and variable not in also:
                    return False
            elif not name.startswith("gl_Max"):
                return False
        return True

    def _declared_by(self, declaration: Node) -> Iterator[Variable]:
        kind = declaration.child_by_field_name("type")
        if kind is None:
            return
        previous = declaration.prev_sibling
        gap = self.code[previous.end_byte if previous else 0 : kind.start_byte]
        qualifiers = frozenset(re.findall(r"\w+", gap.rpartition(";")[2]))
        scope = enclosing(declaration, "compound_statement", "for_statement", "function_definition")
        if declaration.type == "parameter_declaration":
            scope = scope or declaration  # a prototype's
        for node in declaration.children_by_field_name("declarator"):
            value = length = None
            if node.type == "init_declarator":
                node, value = child(node, "declarator"), child(node, "value")
            if node.type == "array_declarator":
                size = node.child_by_field_name("size")
                node, length = child(node, "declarator"), self.text(size) if size else "?"
            if node.type in ("identifier", "field_identifier") and not node.is_missing:
                type_name = self.text(kind.child_by_field_name("name") or kind)
                yield Variable(
                    self.text(node), type_name, length, qualifiers, node, value, declaration, scope
                )
