import json
import re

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


def test_tracing_leaves_nothing_behind(gl, lighting, picture):
    before = dict(vars(gl))
    picture("point")
    assert all(vars(gl)[name] is value for name, value in before.items())
    assert "glDelete" not in lighting("trace point --setup").stdout


def test_it_shows_the_matrix_that_the_lab_put_in(lighting):
    calls = json.loads(lighting("trace point --time 1 --normal-matrix none --json").stdout)
    assert calls[1][1::2] == ["u_NormalMatrix", [1, 0, 0, 0, 0] * 3 + [1]]
