"""Attempts in several styles: each mistake is named, nothing else is, and right ones are right."""

import shutil
from pathlib import Path

import pytest

from lighting.tools.capture.browser.page import canvases_of
from lighting.tools.capture.python.script import watching_script
from lighting.tools.check.judge import judge
from lighting.tools.cli.reports import visit
from lighting.tools.messages.explanations import EXPLANATIONS
from tests.support import ROOT, need
from tests.tools.check import mistakes

ATTEMPTS = Path(__file__).with_name("attempts")
STYLES = {
    "core_glm.py": mistakes.CORE_GLM,
    "old_numpy.py old.vs old.fs": mistakes.OLD_NUMPY,
    "phong_class.py": mistakes.PHONG_CLASS,
    "gem.py": mistakes.GEM,
}
PAGE_CASES = mistakes.cases(mistakes.CANVAS)
AT_ONCE = 12  # a browser keeps 16 contexts


def answer(verdict):
    return " ".join(dict.fromkeys(cause.kind for cause in verdict.causes)) or verdict.word


def write(folder, names, edits):
    texts = mistakes.edited({name: (ATTEMPTS / name).read_text() for name in names.split()}, edits)
    for name, text in texts.items():
        (folder / name).write_text(text)
    return folder / names.split()[0]


@pytest.mark.parametrize(
    ("names", "expected", "edits"),
    [(names, *case) for names, table in STYLES.items() for case in mistakes.cases(table)],
    ids=lambda text: text[:50],
)
def test_a_script(replay, tmp_path, names, expected, edits):
    with watching_script(write(tmp_path, names, edits), 60) as snapshot:
        verdict = judge(snapshot(), replay)
    assert answer(verdict) == expected, verdict.as_text()
    for cause in verdict.causes:
        if cause.place:
            lines = Path(cause.place.file).read_text().split("\n")
            assert lines[cause.place.line - 1].strip() == cause.place.text.strip()


@pytest.mark.parametrize(
    ("edits", "said", "line"),
    [
        (
            "glm.transpose(glm.inverse(model)) => glm.inverse(model)",
            "`normalMat` is the inverse of the model matrix, with no transpose",
            'send("normalMat"',
        ),
        ("GL_FALSE, matrix => GL_TRUE, matrix", "with rows for columns", "glUniformMatrix4fv("),
        ("glm.vec3(1, 1.5, 3) => glm.vec3(0, 3, 0)", "`view` holds numbers that", 'send("view"'),
        ("4 / 3 => 1e-60", "`proj` holds numbers that are not finite", 'send("proj"'),
        ('"normalMat" => "normalMatrix"', "looks up `normalMatrix`", 'send("normalMatrix"'),
        ("24, ctypes.c_void_p(0) => 12, ctypes.c_void_p(0)", "has stride=24", "Pointer(0"),
        ("c_void_p(12) => c_void_p(3)", "offset=3, and its data has offset=12", "Pointer(1"),
        ("0, 36) => 0, 12)", "count is 12, and the whole mesh takes 36", "glDrawArrays("),
        (
            "out vec3 vNormal => out vec3 vNormol && vNormal = a => vNormol = a",
            "vNormal",
            "in vec3 vNormal",
        ),
    ],
    ids=lambda text: text[:30],
)
def test_the_facts_and_the_line_of_a_scripts_mistake(replay, tmp_path, edits, said, line):
    with watching_script(write(tmp_path, "core_glm.py", edits), 60) as snapshot:
        (cause,) = judge(snapshot(), replay).causes
    assert said in cause.text
    assert line in cause.place.text


def test_a_uniform_block_and_instances_are_judged(replay, tmp_path):
    block = (
        "uniform mat4 model, view, proj; => uniform mat4 model, proj;\nlayout(std140) uniform Eye { mat4 view; } eye;"
        " && proj * view * model * vec4(aPos, 1.0) => proj * eye.view * model * vec4(aPos * 0.4 + float(gl_InstanceID) * 0.3, 1.0)"
        ' && send("view", glm.lookAt(glm.vec3(1, 1.5, 3), glm.vec3(0), glm.vec3(0, 1, 0))) => '
        "glBindBufferBase(GL_UNIFORM_BUFFER, 0, glGenBuffers(1)); glBufferData(GL_UNIFORM_BUFFER, 64, glm.lookAt((1, 3, -2), (0, 0, 0), (0, 1, 0)).to_bytes(), GL_STATIC_DRAW)"
        " && glDrawArrays(GL_TRIANGLES, 0, 36) => glDrawArraysInstanced(GL_TRIANGLES, 0, 36, 3)"
    )
    stale = " && glm.transpose(glm.inverse(model)) => glm.mat4()"
    verdicts = []
    for edits in block, block + stale:
        with watching_script(write(tmp_path, "core_glm.py", edits), 60) as snapshot:
            verdicts.append(judge(snapshot(), replay))
    assert list(map(answer, verdicts)) == ["right", "normals-stale"]
    assert "objects: 3" in verdicts[0].summary


@pytest.mark.parametrize("first", range(0, len(PAGE_CASES), AT_ONCE))
def test_canvases_of_a_page(replay, tmp_path, first):
    need("chromium", "chromium")
    cases = PAGE_CASES[first : first + AT_ONCE]
    shutil.copy(ROOT / "tests/cases/pages/m.js", tmp_path)
    page = '<body><script src="m.js"></script>'
    for number, (_, edits) in enumerate(cases):
        write(tmp_path, "canvas.js", edits).rename(tmp_path / f"{number}.js")
        page += f'<script type="module" src="{number}.js"></script>'
    (tmp_path / "index.html").write_text(page)
    verdicts = [
        judge(one.snapshot, replay) for one in canvases_of(visit(str(tmp_path), None, [], 90))
    ]
    pairs = zip(cases, verdicts, strict=True)
    wrong = [
        f"{case}:\n{verdict.as_text()}" for case, verdict in pairs if answer(verdict) != case[0]
    ]
    assert not wrong, "\n\n".join(wrong)


def test_every_kind_is_tried():
    tried = {
        kind
        for table in (*STYLES.values(), mistakes.CANVAS)
        for kinds in table
        for kind in kinds.split()
    }
    assert set(EXPLANATIONS) - tried == {"angle-units"}  # which needs the article's scene
