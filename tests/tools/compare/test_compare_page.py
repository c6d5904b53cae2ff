"""`compare --original`, in real Chromium."""

import re
import shutil
import tempfile
import threading
from contextlib import closing, nullcontext, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from subprocess import CompletedProcess
from types import SimpleNamespace

import psutil
import pytest

from lighting.tools.capture.browser.page import canvases_of
from lighting.tools.cli import comparing, reports
from lighting.tools.cli.arguments import parse
from lighting.tools.compare.compare_page import compare_page
from lighting.tools.errors import LightingError
from lighting.tools.lab.settings import Settings
from tests.support import ROOT, assert_refused, edit, need, wait_until

CASES = ROOT / "tests/cases/pages"


@pytest.fixture(scope="module")
def browser():
    need("chromium", "chromium")
    with closing(reports.open_browser()) as browser:
        yield browser


@pytest.fixture
def compare(gl, browser, site, tmp_path, monkeypatch, capsys):
    """The command, in this process, with the browser and the context that are already open."""
    kept_open = SimpleNamespace(start=browser.start, close=lambda: None)
    monkeypatch.setattr(reports, "open_browser", lambda: kept_open)
    monkeypatch.setattr(comparing, "offscreen_context", nullcontext)
    monkeypatch.chdir(tmp_path)

    def run(lesson, page, *more):
        code = comparing.compare(
            parse(["compare", *lesson.split(), "--original", str(page), *more])
        )
        return CompletedProcess([], code, *capsys.readouterr())

    return run


@pytest.fixture
def command(lighting, site):
    """In a process of its own. Also checks that it leaves no process running."""
    tag = tempfile.mkdtemp()  # the browser's profile goes here, so its processes all name it

    def strays():
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                if tag in " ".join([*process.environ().values(), *process.cmdline()]):
                    found.append(process)
        return found

    def run(lesson, page, *more):
        result = lighting(f"compare {lesson} --original", page, *more, env={"TMPDIR": tag})
        wait_until(lambda: not strays(), 5)
        return result

    yield run
    shutil.rmtree(tag)


def kinds(result):
    return re.findall(r"error\[(.*?)]", result.stdout)


def assert_matches(result, frames):
    assert result.returncode == 0, result.stdout + result.stderr
    assert f" {frames}/{frames} " in result.stdout


def test_a_page_that_goes_by_date_and_lets_the_browser_clear_depth(compare):
    result = compare("directional", "site/directional")
    assert_matches(result, 6)
    assert result.stdout.splitlines()[1].split()[2:4] == ["same", "same"]


def test_a_url_and_its_secrets(command, site, tmp_path):
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=site)
    ) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://me:hunter2@127.0.0.1:{server.server_port}/{{}}/?token=hunter2#hunter2"
        found = command("directional", address.format("directional"))
        report = (tmp_path / "out/compare/report.html").read_text()
        missing = command("directional", address.format("nothing"))
        server.shutdown()
    assert_matches(found, 6)
    assert_refused(missing, "404")
    assert "hunter2" not in report + found.stdout + found.stderr + missing.stderr
    assert not (tmp_path / "out/compare/report.html").exists()  # it outlives no failed run


@pytest.mark.parametrize("clock", ["time", "performance.now()"])
def test_other_clocks(compare, site, clock):
    edit(site / "directional/index.html", "function loop()", "function loop(time = 0)")
    edit(site / "directional/index.html", "new Date().getTime() - start", clock)
    assert_matches(compare("directional", "site/directional/index.html"), 6)


def test_the_second_authors_page_needs_no_lesson_canvas_or_click(compare):
    result = compare("", "site/point")
    assert [line.split()[:4] for line in result.stdout.splitlines()[1:3]] == [
        ["point-stale", "(canvas", "1)", "6/6"],
        ["point", "(canvas", "2)", "6/6"],
    ]
    assert result.returncode == 0
    assert "click on “开始旋转”" in result.stdout


def test_a_named_lesson_takes_the_canvas_that_fits(compare):
    assert "point (canvas 2)  6/6" in compare("point", "site/point").stdout


def test_the_stale_demo_is_no_match_for_the_fix(compare):
    result = compare("point", "site/point", "--canvas", "canvas >> nth=0")
    assert (result.returncode, kinds(result)) == (1, ["normals-stale", "position-stale"])


def test_what_a_named_click_changes_is_followed(compare):
    clicks = "--click", "#point .ambient", "--click", "#point .bulb"
    assert_matches(compare("point", "site/point", "--canvas", "#point", *clicks), 6)


def test_controls_that_do_not_help_are_put_back_and_nothing_is_followed(compare, site):
    traps = """<a href="gone.html"><button>Link</button></a>
        <form action="gone.html"><button>Send</button></form>
        <button onclick="location = 'gone.html'">Away</button><button class="go">Go</button>`;"""
    edit(site / "point/index.html", "Bulb</button>`;", f"Bulb</button>{traps}")
    edit(site / "point/index.html", '".turn").onchange', '".go").onclick')
    edit(site / "point/index.html", "event.target.checked", "true")
    assert_matches(compare("point", "site/point", "--canvas", "#point"), 6)


@pytest.mark.parametrize(
    "name",
    ["d-ok-css", "d-ok-face-order", "d-ok-interval", "d-ok-mat3", "p-ok-100", "p-ok-white-clear"],
)
def test_the_same_picture_by_other_means_matches(compare, name):
    assert_matches(compare("", CASES / f"{name}.html"), 6)


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("d-gl2-forgot-bindvao", "nothing-drawn"),
        ("d-names-light-flipped", "light-reversed"),
        ("d-order-and-light-flipped", "light-reversed"),
        ("d-plain-array", "attribute"),
        ("d-transpose-true", "call-refused"),
        ("p-idx-16-as-8", "indices"),
        ("p-switch-no-normal-matrix", "normals-stale"),
        ("p-uniforms-before-use", "call-refused"),
    ],
)
def test_a_different_picture_gets_its_proved_cause(compare, name, kind):
    result = compare("", CASES / f"{name}.html")
    assert (result.returncode, set(kinds(result))) == (1, {kind})
    assert result.stdout.splitlines()[1].startswith("directional" if name[0] == "d" else "point ")


def test_a_page_that_never_turns_is_no_match(compare):
    result = compare("point", CASES / "p-switch-dead.html", "--click", "#b")
    assert (result.returncode, kinds(result)) == (1, [])
    assert "never turns" in result.stdout


def test_a_wrong_canvas_beside_a_still_one_is_no_match(compare, site, tmp_path):
    edit(site / "point/index.html", "scene.turn(0.5);", 'if (lesson === "point") scene.turn(1.5);')
    result = compare("", "site/point")
    assert [line.split()[-1] for line in result.stdout.splitlines()[1:3]] == [
        "UNCHECKED",
        "DIFFERENT",
    ]
    report = (tmp_path / "out/compare/report.html").read_text(encoding="utf-8")
    assert "not fully checked" not in report.lower()


def test_a_small_canvas_and_a_timer_give_one_answer(compare, site):
    page = shutil.copytree(CASES, site / "cases") / "p-ok.html"
    edit(page, 'width="300" height="300"', 'width="37" height="37"')
    edit(page, "requestAnimationFrame(draw);", "setTimeout(draw, 1000 / 60);")
    first, second = (compare("", page) for _ in range(2))
    assert_matches(first, 6)
    assert first.stdout == second.stdout


def test_another_layout_of_the_same_vertices_is_no_mistake(compare, site):
    edit(
        site / "directional/scene.js",
        "Array(DIRECTIONAL_VERTICES)",
        "Array([9, 9, ...DIRECTIONAL_VERTICES])",
    )
    edit(site / "directional/scene.js", "24, offset)", "24, offset + 8)")
    assert_matches(compare("directional", "site/directional"), 6)


@pytest.mark.parametrize(
    ("file", "old", "new", "said"),
    [
        (
            "directional/scene.js",
            "[0, -1, 0]",
            "[0, NaN, 0]",
            "`lightDirection` holds numbers that are not finite",
        ),
        (
            "directional/scene.js",
            "[0, -1, 0]",
            "[1, -1, 0]",
            "the way to the light is (-0.707, 0.707, 0), and the article's (0, 1, 0)",
        ),
        (
            "directional/scene.js",
            "M.perspective(90,",
            "M.perspective(Math.PI / 2,",
            "error[angle-units]",
        ),
        (
            "data.js",
            "vec3(0.3)",
            "vec3(0.32)",
            "the ambient term is (0.32, 0, 0), and the article's (0.3, 0, 0)",
        ),
    ],
)
def test_what_differs_is_said(compare, site, file, old, new, said):
    edit(site / file, old, new)
    result = compare("directional", "site/directional")
    assert said in result.stdout, result.stderr
    assert result.returncode == 1


@pytest.mark.parametrize(
    ("script", "said"),
    [
        ("", "no WebGL canvas"),
        ("oops();", "oops is not defined"),
        ('document.querySelector("canvas").getContext("webgl");', "draw"),
    ],
)
def test_a_broken_page_gets_a_report_and_exit_1(compare, site, tmp_path, script, said):
    (site / "broken.html").write_text(f"<canvas></canvas><script>{script}</script>")
    result = compare("point", "site/broken.html", "--timeout", "4")
    assert (result.returncode, result.stderr) == (1, "")
    assert said in result.stdout
    assert said in (tmp_path / "out/compare/report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("old", "new", "kind"),
    [
        ("gl.drawArrays(", "oops(); gl.drawArrays(", "does-not-run"),
        ("gl.useProgram(", "(", "call-refused"),
    ],
)
def test_a_page_that_fails_gets_its_cause_and_line(compare, site, old, new, kind):
    edit(site / "directional/scene.js", old, new)
    result = compare("", "site/directional")
    assert (result.returncode, kinds(result)) == (1, [kind])
    assert "--> site/directional/scene.js:" in result.stdout


def test_an_error_that_ends_the_animation_is_no_match(compare, site):
    edit(site / "point/index.html", "scene.turn(0.5);", "scene.turn(0.5); oops();")
    result = compare("point", "site/point", "--canvas", "#point")
    assert (result.returncode, kinds(result)) == (1, ["does-not-run"])


def test_only_the_pages_call_that_causes_it_is_marked(compare, replay, site):
    scene = site / "directional/scene.js"
    edit(scene, "[0, -1, 0]", "[1, -1, 0]")
    edit(scene, "0.1, 1000", "0.1, 50")
    canvases = canvases_of(reports.visit(str(site / "directional"), None, [], None))
    [result] = compare_page(canvases, "", Settings("directional"), True, replay)
    [row] = [row for row in result.rows if row.mark == "cause"]
    assert row.theirs.call == ["uniform3fv", "lightDirection", [1, -1, 0]]
    assert "[1, -1, 0]" in row.place.text


def test_what_is_not_there(compare, lighting, tmp_path):
    for words, cause in (
        (["nothing.html"], "no page at"),
        (["site/point", "--canvas", "#none", "--timeout", "4"], "matches nothing"),
        (["site/point", "--canvas", "[["], "not a selector"),
    ):
        with pytest.raises(LightingError, match=cause):
            compare("point", *words)
    command = "compare point --original site/point"
    for variable, value, cause in (
        ("LIGHTING_BROWSER", "/nowhere", "Install Chrome"),
        ("PLAYWRIGHT_NODEJS_PATH", shutil.which("false"), "Playwright did not start"),
    ):
        assert_refused(lighting(command, env={variable: value, "TMPDIR": str(tmp_path)}), cause)
    (tmp_path / "playwright.py").write_text("raise ImportError")
    assert_refused(lighting(command), "[browser]")
