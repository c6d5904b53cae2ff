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


def test_a_still_light_is_not_said_to_move_where_few_faces_are_drawn(replay, tmp_path):
    with watching_script(write(tmp_path, "gem.py", "0, 24) => 0, 6)"), 60) as snapshot:
        verdict = judge(snapshot(), replay)
    assert (verdict.word, verdict.notes) == ("right", [])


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
