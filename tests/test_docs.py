"""The docs' commands run, their quotes are the source, and their links lead somewhere."""

import re
import shlex
import shutil
import subprocess

import pytest
from lighting.arguments import build_parser
from lighting.lab.keys import KEYS

from docs import draw_pictures
from docs.link_lines import relinked
from lighting.lessons import LESSONS
from tests.support import ROOT, build_site, headless_environment, need, recording, rgb

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def read(path):
    return (ROOT / path).read_text(encoding="utf-8")


def commands(page):
    blocks = re.findall(r"```sh\n(.*?)```", read(page), re.DOTALL)
    return [
        line for block in blocks for line in block.splitlines() if not line.startswith("make test")
    ]


@pytest.mark.parametrize("page", list(filter(commands, PAGES)), ids=lambda page: page.name)
def test_the_commands_run(lighting, display, tmp_path, page):
    need("make", "make")
    site = build_site(tmp_path / "LearnWebGL")
    shutil.copytree(site / "directional", site / "chapter8")
    shutil.copytree(site / "directional", tmp_path / "my-page")
    for name in "data.js", "library.js":
        shutil.copy(site / name, tmp_path)
    (tmp_path / "model.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")

    for line in commands(page):
        if "--original" in line:
            need("chromium", "chromium")
        words = shlex.split(
            line.replace("$PAGE", "LearnWebGL/point").replace("$SWITCH", "#point .turn"),
            comments=True,
        )
        if words[0] == "make":  # ask make for its command; test_package.py runs make for real
            plan = subprocess.check_output(
                [*words, "--dry-run"], cwd=ROOT, env=headless_environment(), text=True
            )
            words = shlex.split(plan.splitlines()[-1].partition(" -m ")[2])
        assert words[0] == "lighting", line
        result = lighting(
            "", *words[1:], *["--frames", "2"] * (words[1] == "run"), env={"DISPLAY": display}
        )
        assert (result.returncode, result.stderr) == (int("# exits 1" in line), ""), line
        if shown := re.search(
            rf"{re.escape(line)}\n```\n\n```text\n(.*?)```", read(page), re.DOTALL
        ):
            assert shown[1] in result.stdout


@each_page
def test_quoted_code_is_on_the_linked_line(page):
    assert read(page) == relinked(page), "run make docs"


@each_page
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!https:)([^)]+)\)", read(page)):
        name, _, anchor = target.partition("#")
        path = page.parent / name if name else page
        assert path.exists(), target
        if anchor and path.suffix == ".md":
            headings = re.findall(r"^#+ (.*)", read(path), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_pictures_are_the_products_and_small(gl, tmp_path):
    draw_pictures.draw_all(tmp_path)
    shipped = sorted(draw_pictures.FOLDER.iterdir())
    assert [path.name for path in shipped] == sorted(path.name for path in tmp_path.iterdir())
    for path in shipped:
        # Edges and lettering vary with the driver and the font library.
        assert (abs(rgb(path) - rgb(tmp_path / path.name)).max(axis=2) > 8).mean() < 0.04, path.name
        assert any(f"pictures/{path.name}" in read(page) for page in PAGES)
    assert sum(path.stat().st_size for path in shipped) < 300_000


def test_every_option_key_and_webgl_call_is_listed():
    manual = read("docs/command-line.md") + read("docs/comparing.md")
    for command in build_parser()._subparsers._group_actions[0].choices.values():
        for flag in set(re.findall(r"--[a-z-]+", command.format_usage())):
            assert flag in manual
    assert all(f"`{key}`" in manual for key in KEYS)
    for name in {call[0] for lesson in LESSONS for call in recording(lesson)["load"]}:
        assert f"`gl.{name}`" in read("docs/webgl-to-python.md")
