"""What is read from GL at a script's draws, on our PyOpenGL and on the learner's."""

import numpy as np
import pytest

from lighting.tools.capture.snapshot import MAX_DRAWS
from tests.tools.capture.scripts import CORE, DRAW, WEDGE, first_frame, watch, write

INDICES = """
glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, glGenBuffers(1))
glBufferData(GL_ELEMENT_ARRAY_BUFFER, np.array([9, 0, 1, 2], np.uint16), GL_STATIC_DRAW)
"""
BLOCK = """
layout(std140) uniform Lamps { float gain[2]; mat3 turn; layout(row_major) mat2 flip; vec3 toLight; };
"""
FILLS_BLOCK = """
glUniformBlockBinding(program, glGetUniformBlockIndex(program, "Lamps"), 2)
lamps = glGenBuffers(1)
glBindBuffer(GL_UNIFORM_BUFFER, lamps)
glBufferData(GL_UNIFORM_BUFFER, np.arange(-64, 32, dtype=np.float32), GL_STATIC_DRAW)
glBindBufferRange(GL_UNIFORM_BUFFER, 2, lamps, 256, 128)
"""
PER_INSTANCE = """
glBindBuffer(GL_ARRAY_BUFFER, glGenBuffers(1))
glBufferData(GL_ARRAY_BUFFER, np.arange(16 * 100, dtype=np.float32), GL_STATIC_DRAW)
for column in range(4):
    glVertexAttribPointer(2 + column, 4, GL_FLOAT, False, 64, ctypes.c_void_p(16 * column))
    glVertexAttribDivisor(2 + column, 2)
    glEnableVertexAttribArray(2 + column)
"""
SHADOW_PASS = """
    glBindFramebuffer(GL_FRAMEBUFFER, shadow)
    glClear(GL_DEPTH_BUFFER_BIT)
    draw(0)
    glBindFramebuffer(GL_FRAMEBUFFER, 0)
    glClear(GL_COLOR_BUFFER_BIT)
"""
SHADOW_MAP = """
shadow, depth = glGenFramebuffers(1), glGenRenderbuffers(1)
glBindFramebuffer(GL_FRAMEBUFFER, shadow)
glBindRenderbuffer(GL_RENDERBUFFER, depth)
glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH_COMPONENT24, 8, 8)
glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, depth)
"""


@pytest.fixture
def python(learners_python, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    return learners_python


@pytest.fixture
def wedge(gl_context, tmp_path):
    return lambda edits, python=None: watch(write(tmp_path / "a.py", edits), 60, python)


def line_of(text):
    return WEDGE[: WEDGE.rindex(text)].count("\n") + 1


def test_a_plain_draw(wedge, python):
    keywords = {
        "(location, 3, GL_FLOAT, False, 24, c": "(location, 3, GL_FLOAT, stride=24, normalized=False, pointer=c"
    }
    snapshot = wedge(keywords, python)
    first, later = snapshot.frames[0], snapshot.frames[-1]
    (draw,) = first.draws
    assert draw.attributes["normal"].table[3] == pytest.approx([0.6, 0, -0.8])
    assert draw.attributes["normal"].data is later.draws[0].attributes["position"].data
    assert (first.background, draw.depth_cleared_to, draw.unset) == ((0, 0, 1, 1), 1, set())
    sent = draw.set_at["model"]
    lines = [one.line for one in (sent, *sent.callers)]
    assert lines == [line_of("glUniformMatrix"), line_of('send("model"'), line_of("draw(glfw")]
    assert draw.attributes["normal"].place.line == line_of("glVertexAttribPointer")
    assert draw.fragment.place(5).line == line_of("void main")


def test_a_uniform_block(wedge, python):
    edits = {
        "uniform vec3 toLight;": BLOCK.strip(),
        'glUniform3f(glGetUniformLocation(program, "toLight"), 0.6, 0, -0.8)': FILLS_BLOCK,
    }
    values = first_frame(wedge(edits, python)).draws[0].uniforms
    assert (values["gain[0]"].tolist(), values["gain[1]"].tolist()) == ([0], [4])
    assert values["turn"].tolist() == [[8, 12, 16], [9, 13, 17], [10, 14, 18]]
    assert values["flip"].tolist() == [[20, 21], [24, 25]]
    assert values["toLight"].tolist() == [28, 29, 30]


def test_instances_become_draws(wedge, python):
    edits = {
        "uniform mat4 model;": "layout(location = 2) in mat4 model;",
        "# set-up": PER_INSTANCE,
        DRAW: "glDrawArraysInstanced(GL_TRIANGLES, 0, 6, 100)",
    }
    frame = first_frame(wedge(edits, python))
    numbers = [int(draw.uniforms["gl_InstanceID"][0]) for draw in frame.draws]
    assert (numbers, frame.alike_unread) == ([*range(12), 15, 31, 63], 85)
    assert set(frame.draws[-1].attributes) == {"position", "normal"}
    assert (frame.draws[-1].uniforms["model"].T.ravel() == 31 * 16 + np.arange(16)).all()


@pytest.mark.parametrize(
    ("call", "triangle"),
    [
        ("glDrawRangeElements(4, 0, 2, 3, GL_UNSIGNED_SHORT, ctypes.c_void_p(2))", [0, 1, 2]),
        ("glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, 0); glDrawElements(4, 3, GL_UNSIGNED_INT, [5, 3, 1])", [5, 3, 1]),
        ("glDrawArrays(GL_POLYGON, 1, 3)", [1, 2, 3]),
    ],
)  # fmt: skip
def test_other_ways_to_name_vertices(wedge, call, triangle):
    (draw,) = first_frame(wedge({"# set-up": INDICES, DRAW: call})).draws
    assert draw.elements.triangles.tolist() == [triangle]


def test_a_layout_by_bindings(wedge, python):
    layout = "glVertexAttribFormat(1, 3, GL_FLOAT, False, 8); glBindVertexBuffer(1, 1, 4, 24)"
    (draw,) = first_frame(wedge({"# set-up": layout}, python)).draws
    assert draw.attributes["normal"].table[3] == pytest.approx([0.6, 0, -0.8])


def test_a_buffer_that_pyopengls_own_class_refills(wedge, python):
    edits = {
        "# set-up": "from OpenGL.arrays.vbo import VBO\nvbo = VBO(TABLE)",
        DRAW: "vbo.set_array(TABLE * np.float32(angle)); vbo.bind(); "
        f"glVertexAttribPointer(1, 3, GL_FLOAT, False, 24, vbo + 12); {DRAW}",
        "draw(glfw.get_time())": "draw(1); draw(2)",
    }
    draws = first_frame(wedge(edits, python)).draws
    assert [one.attributes["normal"].table[3, 0] for one in draws] == pytest.approx([0.6, 1.2])


@pytest.mark.parametrize("hints", ["", CORE], ids=["compatibility", "core"])
def test_a_constant_attribute_at_location_0(wedge, hints):
    edits = {
        "# hints": hints,
        "# set-up": "glDisableVertexAttribArray(0); glVertexAttrib2f(0, 3, 4)",
    }
    assert first_frame(wedge(edits)).draws[0].attributes["position"].constant == (3, 4, 0, 1)


def test_lines_use_up_no_limit_and_what_is_not_read_is_counted(wedge):
    calls = (
        f"for n in range({MAX_DRAWS + 9}): glDrawArrays(GL_LINES, n, 0); glDrawArrays(4, n, 0)\n"
        "    glBegin(GL_LINES); glEnd(); glBegin(GL_QUADS); glEnd()\n"
        f"    glUseProgram(0); {DRAW}; glUseProgram(program); glfw.set_window_should_close(window, 1)"
    )
    frame = first_frame(wedge({DRAW: calls}))
    assert sum(draw.elements.mode == 4 for draw in frame.draws) == MAX_DRAWS
    assert (frame.unread, frame.alike_unread) == (9 + 2, 0)


def test_each_framebuffer_has_its_own_depth(wedge):
    edits = {
        "# set-up": SHADOW_MAP,
        "    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT)": SHADOW_PASS,
    }
    draws = wedge(edits).frames[-1].draws
    assert [(one.is_offscreen, one.depth_cleared_to) for one in draws] == [(True, 1), (False, None)]


def test_what_cannot_be_read_is_named(wedge):
    edits = {"330 core": "330 compatibility", "mat3(model) * normal": "gl_NormalMatrix * normal"}
    assert "gl_Normal" in first_frame(wedge(edits)).draws[0].unsupported


@pytest.mark.parametrize(
    ("edits", "expected"),
    [
        ({"glUseProgram(program)": ""}, ("glUniform3f", "toLight", "no-program", "")),
        ({"glUniform3f(": "glUniform4f(", "-0.8)\nglEn": "-0.8, 1)\nglEn"}, ("glUniform4f", "toLight", "wrong-type", "vec3")),
        ({"# hints": CORE, "glBindVertexArray(glGenVertexArrays(1))": ""}, ("glVertexAttribPointer", None, "no-vertex-array", "")),
        ({"# set-up": "glEnableVertexAttribArray(glGetAttribLocation(program, 'norml'))"}, ("glEnableVertexAttribArray", "norml", "no-attribute", "")),
        ({"# set-up": "glEnable(GL_TRIANGLES)"}, ("glEnable", None, "other", "GL_INVALID_ENUM")),
    ],
)  # fmt: skip
def test_why_a_call_is_refused(wedge, edits, expected):
    refusal = wedge(edits).failure.refusal
    assert (*refusal[:3], refusal.detail) == expected


def test_a_script_that_switches_exceptions_off_goes_on(wedge):
    edits = {
        "import sys": "import OpenGL; OpenGL.ERROR_CHECKING = False",
        "# set-up": "glEnable(4)",
    }
    snapshot = wedge(edits)
    assert first_frame(snapshot).draws
    assert [refusal.function for refusal in snapshot.refusals] == ["glEnable"]


def test_mistakes_that_gl_does_not_report(wedge, python):
    edits = {
        "ctypes.c_void_p(12 * location)": "12 * location",
        DRAW: "glDrawElements(4, 3, GL_UNSIGNED_INT, None)",
    }
    reasons = [refusal.reason for refusal in wedge(edits, python).refusals]
    assert reasons == ["int-offset", "no-index-buffer"]


def test_a_shader_that_does_not_compile_has_its_line(wedge, python):
    failure = wedge({"mat3(model) * normal": "mat3(modle) * normal"}, python).failure
    assert "does not compile" in failure.text
    assert failure.place.line == line_of("mat3(model)")
