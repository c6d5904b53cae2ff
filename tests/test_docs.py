"""The docs' commands run, their quotes are the source, and their links lead somewhere."""

import json
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from docs import draw_pictures
from docs.renew_text import DOCS, PAGES, QUOTE, renewed
from lighting.tools.capture.names import NAMES
from lighting.tools.cli.arguments import build_parser
from lighting.tools.messages.explanations import EXPLANATIONS
from lighting.tools.ui.controls import KEYS
from tests.support import ROOT, build_site, edit, headless_environment, need, recording, rgb

ENGLISH = [page for page in PAGES if page.parent.name != "zh"]
CHINESE = [page for page in PAGES if page.parent.name == "zh"]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def read(path):
    return (ROOT / path).read_text(encoding="utf-8")


def commands(page):
    blocks = re.findall(r"```sh\n(.*?)```", read(page), re.DOTALL)
    return [
        line for block in blocks for line in block.splitlines() if not line.startswith("make test")
    ]


def in_reading_order():
    """The README, and then the pages as it first links to them."""
    linked = re.findall(r"\]\((docs/[\w-]+\.md)", read("README.md"))
    return list(dict.fromkeys(ROOT / name for name in ["README.md", *linked]))


def give_the_reader_files(folder):
    site = build_site(folder / "LearnWebGL")
    shutil.copytree(site / "directional", site / "chapter8")
    shutil.copytree(site / "directional", folder / "my-page")
    for name in "data.js", "library.js":
        shutil.copy(site / name, folder)
    (folder / "model.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")


def type_the_highlight(page, shader):
    inputs, steps = re.findall(r"```glsl\n(.*?)```", read(page), re.DOTALL)
    edit(shader, "void main", f"{inputs}void main")
    edit(shader, "}", f"{steps}}}")


def arguments_of(line):
    words = shlex.split(re.sub('"https:.*"', "LearnWebGL/point", line), comments=True)
    if words[0] == "make":  # ask make for its command; test_package.py runs make for real
        plan = subprocess.check_output(
            [*words, "--dry-run"], cwd=ROOT, env=headless_environment(), text=True
        )
        words = shlex.split(plan.splitlines()[-1].partition(" -m ")[2])
    assert words[0] == "lighting", line
    return [*words[1:], "--frames", "2"] if words[1] == "run" else words[1:]


def test_the_pages_can_be_followed_in_order_in_one_folder(lighting, display, tmp_path):
    need("make", "make")
    need("chromium", "chromium")
    assert sorted(in_reading_order()) == sorted(ENGLISH)
    give_the_reader_files(tmp_path)
    for page in in_reading_order():
        for line in commands(page):
            if line.startswith("lighting run shiny"):
                type_the_highlight(page, tmp_path / "shiny/point-per-fragment.frag")
            result = lighting("", *arguments_of(line), env={"DISPLAY": display})
            expected = (1 if "# exits 1" in line else 0, "")
            assert (result.returncode, result.stderr) == expected, f"{page.name}: {line}"


@pytest.mark.parametrize("page", CHINESE, ids=lambda page: page.name)
def test_the_two_languages_keep_in_step(page):
    """With the same commands, which the test above runs."""
    english = ROOT / "README.md" if page.name == "README.md" else DOCS / page.name

    def outline(one):
        return (
            re.findall(r"^(#+) (\d*)", read(one), re.MULTILINE),
            [shlex.split(line, comments=True) for line in commands(one)],
            [(code, line) for code, _, line in QUOTE.findall(read(one))],
            re.findall(r"pictures/[\w-]+", read(one)),
        )

    assert outline(page) == outline(english)
    assert f"zh/{page.name})" in read(english).split("\n")[2]
    assert f"../{english.name})" in read(page).split("\n")[2]


def test_each_pictured_mistake_is_the_one_that_check_names(lighting, tmp_path):
    kinds = list(draw_pictures.MISTAKES)
    assert ["does-not-run", *kinds] == list(EXPLANATIONS)
    for kind in kinds:
        draw_pictures.copy_with_mistake(kind, tmp_path / kind)
    for kind in "angle-units", "terms":  # outside an exercise, these two could be choices
        lesson, name = tmp_path / kind / "lesson.py", draw_pictures.MISTAKES[kind][0]
        lesson.write_bytes(f"# Exercise: {Path(name).stem}.\n".encode() + lesson.read_bytes())
    verdicts = map(json.loads, lighting("check --json", *kinds).stdout.splitlines())
    named = [[cause["kind"] for cause in verdict["causes"]] for verdict in verdicts]
    assert named == [[kind] for kind in kinds]


@each_page
def test_quoted_code_is_on_the_linked_line_and_output_is_real(gl_context, page):
    assert read(page) == renewed(page), "run make docs"


def assert_leads_somewhere(page, target):
    name, _, anchor = target.partition("#")
    path = page.parent / name if name else page
    assert path.exists(), target
    if anchor and path.suffix == ".md":
        headings = re.findall(r"^#+ (.*)", read(path), re.MULTILINE)
        assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


@each_page
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!https:)([^)]+)\)", read(page)):
        assert_leads_somewhere(page, target)


def test_the_pictures_are_the_products_and_small(gl, tmp_path):
    draw_pictures.draw_all(tmp_path)
    shipped = sorted(draw_pictures.FOLDER.iterdir())
    assert [path.name for path in shipped] == sorted(path.name for path in tmp_path.iterdir())
    for path in shipped:
        # Edges and lettering vary with the driver and the font library.
        assert (abs(rgb(path) - rgb(tmp_path / path.name)).max(axis=2) > 8).mean() < 0.04, path.name
        assert any(f"pictures/{path.name}" in read(page) for page in PAGES)
    assert sum(path.stat().st_size for path in shipped) < 400_000


def test_every_option_key_and_webgl_call_is_listed():
    names = "command-line", "comparing", "checking", "scripts", "pages"
    manual = "".join(read(f"docs/{name}.md") for name in names)
    for command in build_parser()._subparsers._group_actions[0].choices.values():
        for flag in set(re.findall(r"--[a-z-]+", command.format_usage())):
            assert re.search(rf"{flag}(?![a-z-])", manual), flag
    assert all(f"`{key}`" in manual for key in KEYS)
    for name in {call[0] for lesson in NAMES for call in recording(lesson)["load"]}:
        for page in "docs/webgl-to-python.md", "docs/zh/webgl-to-python.md":
            assert f"`gl.{name}`" in read(page)
