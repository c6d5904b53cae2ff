"""Turns what page_draws.js read from WebGL into the snapshot's draws."""

import base64
import re
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from lighting.tools.capture.browser.page_files import without_secrets
from lighting.tools.capture.browser.visit import Visit
from lighting.tools.capture.python.readback import culled_winding
from lighting.tools.capture.snapshot import (
    DTYPES,
    TRIANGLES,
    Attribute,
    Draw,
    Elements,
    Place,
    ShaderText,
)
from lighting.tools.gpu.tool_program import SAMPLER, TYPES
from lighting.tools.messages import pages as messages
from lighting.tools.vectors import Array

_STACK_LINE = re.compile(r"(https?://[^\s()]*(?:\([^\s()]*\)[^\s()]*)*):(\d+):\d+")
_NUMBERS = {"f": "f4", "i": "i4", "ui": "u4"}  # by the suffix of glUniform


class DrawReader:
    """The page names each stack, shader and buffer by a number. Each is read once."""

    def __init__(self, visit: Visit) -> None:
        self._visit = visit
        self.texts = texts = visit.seen.get("texts", [])
        self._lines = {name: text.split("\n") for name, text in visit.texts.items()}
        self._bytes = cache(lambda number: np.frombuffer(base64.b64decode(texts[number]), np.uint8))
        self.place = cache(lambda number: self.place_of(texts[number]))
        self.shader = cache(lambda number, near=None: self._find_shader(texts[number], near))

    def place_of(self, stack: str) -> Place | None:
        places = []
        for url, number in _STACK_LINE.findall(stack):
            file, line = self._visit.name_of(url), int(number)
            for text in self._lines.get(file, [])[line - 1 : line]:
                places.append(Place(file, line, without_secrets(text[:400])))
        return places[0]._replace(callers=tuple(places[1:])) if places else None

    def uniforms(self, listed: list[Any]) -> dict[str, Array]:
        return {one["name"]: self._uniform(one) for one in listed}

    def draw(self, read: Any, summary: Any) -> Draw:
        """Of one instance, so what is per instance counts as a uniform."""
        place, uniforms = self.place(read["stack"]), self.uniforms(read["uniforms"])
        plain = [one["name"] for one in read["uniforms"] if one["type"] in TYPES and "value" in one]
        unset = [name for name in plain if name not in read["setAt"]]
        set_at = {name: self.place(stack) for name, stack in read["setAt"].items()}
        if read["parts"][0]["instances"] is not None:
            uniforms["gl_InstanceID"] = np.array([read["instance"]], "i4")
        attributes = {}
        for one in read["attributes"]:
            stack = read["pointedAt"].get(str(one["location"]))
            pointed_at = None if stack is None else self.place(stack)
            if one["columns"][0].get("divisor"):
                uniforms[one["name"]] = self._instance_value(one, read["instance"])
                set_at[one["name"]] = pointed_at
            else:
                attributes[one["name"]] = self._attribute(one["columns"][0], pointed_at)
        elements = self._elements(read["parts"])
        winding = culled_winding(read["CULL_FACE_MODE"], read["FRONT_FACE"])
        return Draw(
            vertex=self.shader(read["vertex"], place and place.file),
            fragment=self.shader(read["fragment"], place and place.file),
            attributes=attributes,
            uniforms=uniforms,
            elements=elements,
            viewport=tuple(read["viewport"]),
            unset=frozenset(name for name in unset if not uniforms[name].any()),
            depth_test=read["DEPTH_TEST"],
            depth_function=read["DEPTH_FUNC"],
            depth_writes=read["DEPTH_WRITEMASK"],
            has_depth_buffer=read["isOffscreen"] or summary["depth"],
            depth_cleared_to=read["depthClearedTo"],
            culled=winding if read["CULL_FACE"] else "",
            blends=read["BLEND"],
            has_vertex_array=read["hasVertexArray"],
            unsupported=_unsupported(read, summary, elements),
            is_offscreen=read["isOffscreen"],
            set_at={name: at for name, at in set_at.items() if at},
            place=place,
        )

    def _elements(self, parts: list[Any]) -> Elements:
        each = [Elements(one["mode"], one["count"], max(one["first"], 0)) for one in parts]
        if len(each) > 1:
            indices = np.concatenate([one.triangles for one in each]).ravel()
            return Elements(TRIANGLES, len(indices), 0, indices.view(np.uint8))
        if "buffer" not in parts[0]:
            return each[0]
        data, dtype = self._bytes(parts[0]["buffer"]), DTYPES.get(parts[0]["type"], "u4")
        return replace(each[0], data=data, dtype=dtype)

    def _attribute(self, column: Any, place: Place | None = None) -> Attribute:
        if "constant" in column:
            return Attribute(constant=tuple(map(float, column["constant"])), place=place)
        layout = {key: column[key] for key in ("size", "stride", "offset", "normalized")}
        dtype = DTYPES.get(column["type"], "f4")
        return Attribute(self._bytes(column["buffer"]), dtype, place=place, **layout)

    def _instance_value(self, attribute: Any, instance: int) -> Array:
        kind = TYPES[attribute["type"]]
        row = np.array([instance // attribute["columns"][0]["divisor"]])
        columns = [self._attribute(column).fetch(row)[0] for column in attribute["columns"]]
        values = np.column_stack(columns)[: kind.shape[0]]
        return np.resize(values, kind.shape).astype(_NUMBERS[kind.suffix])

    def _uniform(self, uniform: Any) -> Array:
        kind = TYPES.get(uniform["type"], SAMPLER)
        dtype = _NUMBERS[kind.suffix]
        if "value" in uniform:
            return np.array(uniform["value"], float).astype(dtype).reshape(kind.shape, order="F")
        # In a block, a matrix is a table of its columns or its rows.
        rows, columns = (*kind.shape, 1)[:2]
        size, count = (columns, rows) if uniform["isRowMajor"] else (rows, columns)
        data = self._bytes(uniform["buffer"])
        member = Attribute(data, dtype, size, uniform["stride"], uniform["offset"])
        table = member.fetch(np.arange(count))[:, :size].astype(dtype)
        return (table if uniform["isRowMajor"] else table.T).reshape(kind.shape)

    def _find_shader(self, text: str, near: str | None) -> ShaderText:
        if "#version" not in text:
            text = f"#version 100\n{text}"
        files = sorted(self._visit.texts.items(), key=lambda file: file[0] != near)
        return ShaderText.find(text.replace("\r\n", "\n"), dict(files))


def _unsupported(read: Any, summary: Any, elements: Elements) -> str:
    if {"beginTransformFeedback", "copyBufferSubData"} & summary["made"].keys():
        return messages.GPU_BUFFERS()
    for one in read["attributes"]:
        first, columns = one["columns"][0], TYPES[one["type"]].shape[1:]
        if columns and not (first.get("divisor") and columns == (len(one["columns"]),)):
            return messages.MATRIX_ATTRIBUTE()
        if "type" in first and first["type"] not in DTYPES:
            return messages.PACKED_ATTRIBUTE()
    is_indexed_strip = elements.mode > TRIANGLES and elements.dtype in ("u1", "u2", "u4")
    if is_indexed_strip and np.iinfo(elements.dtype).max in elements.indices:
        return messages.PRIMITIVE_RESTART()
    return ""
