import re
from contextlib import closing

from lighting.compare.port import Port
from lighting.host.shader_files import read_shaders
from lighting.lessons import LESSONS
from tests.support import ROOT


def test_each_call_stands_under_its_line_and_beside_its_webgl_spelling(lighting):
    text = lighting("trace directional").stdout
    source = (ROOT / "lighting/lessons/directional.py").read_text(encoding="utf-8").splitlines()
    quoted = re.findall(r"^directional\.py:(\d+)  (.*)$", text, re.MULTILINE)
    assert len(quoted) == 24
    assert all(source[int(number) - 1].strip() == line for number, line in quoted)
    assert re.search(
        r"glVertexAttribPointer\(normal, 3, GL_FLOAT, False, 24, 12\) +"
        r"gl\.vertexAttribPointer\(normal, 3, gl\.FLOAT, false, 24, 12\)",
        text,
    )
    assert "0.0000   0.0000   1.0000  -1.0000" in text  # the camera's translation ends a row
    assert "glClear(GL_DEPTH_BUFFER_BIT)" in text


def test_tracing_leaves_nothing_behind(gl):
    before = dict(vars(gl))
    lesson = LESSONS["point"]
    with closing(Port(lesson, read_shaders("point"), lesson.article, 0)) as port:
        assert len(port.trace_frame(0)) > 4
    assert all(vars(gl)[name] is value for name, value in before.items())
