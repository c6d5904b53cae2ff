"""`compare --original`, in real Chromium."""

import asyncio
import re
import shutil
import tempfile
import threading
from contextlib import nullcontext, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import psutil
import pytest
from playwright.async_api import Error

from lighting.tools.capture.browser import chromium
from lighting.tools.capture.browser.page_files import ORIGIN, PageFiles
from lighting.tools.errors import LightingError
from tests.support import ROOT, assert_refused, edit, wait_until

CASES = ROOT / "tests/cases/pages"


@pytest.fixture
def compare(lighting, site):
    """Also checks that the command leaves no process running."""
    tag = tempfile.mkdtemp()  # the browser's profile goes here, so its processes all name it

    def strays():
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                found += [process] * (
                    tag in " ".join([*process.environ().values(), *process.cmdline()])
                )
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


def test_a_url_and_its_secrets(compare, site, tmp_path):
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=site)
    ) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://me:hunter2@127.0.0.1:{server.server_port}/{{}}/?token=hunter2#hunter2"
        found = compare("directional", address.format("directional"))
        report = (tmp_path / "out/compare/report.html").read_text()
        missing = compare("directional", address.format("nothing"))
        server.shutdown()
    assert_matches(found, 6)
    assert_refused(missing, "404")
    assert "hunter2" not in report + found.stdout + found.stderr + missing.stderr
    assert not (tmp_path / "out/compare/report.html").exists()  # it outlives no failed run


@pytest.mark.parametrize("clock", ["time", "performance.now()", "Date.now()"])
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
    ("name", "said"),
    [
        ("d-ok-css", "CSS resizes"),
        ("d-ok-face-order", "another order"),
        ("d-ok-interval", "other means"),
        ("d-ok-mat3", "a mat3 for normalMatrix"),
        ("p-ok-100", "other means"),
        ("p-ok-white-clear", "another clear colour"),
    ],
)
def test_the_same_picture_by_other_means_matches(compare, name, said):
    result = compare("", CASES / f"{name}.html")
    assert_matches(result, 6)
    assert said in result.stdout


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
    assert (result.returncode, kinds(result)) == (1, [kind])
    assert result.stdout.splitlines()[1].startswith("directional" if name[0] == "d" else "point ")


def test_a_page_that_never_turns_is_no_match(compare):
    result = compare("point", CASES / "p-switch-dead.html", "--click", "#b")
    assert (result.returncode, kinds(result)) == (1, [])
    assert "never turns" in result.stdout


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
            "the light comes from another direction",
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


GET_GL = 'const gl = document.querySelector("canvas").getContext("webgl");'
BROKEN_PAGES = {
    "": "no WebGL canvas",
    GET_GL: "never draws",
    "oops();": "script error: ReferenceError: oops is not defined",
    'throw new Error("\\x1b[2Jwiped")': "?[2Jwiped",
    "while (true) {}": "never stops",
    f"{GET_GL} requestAnimationFrame(() => {{ for (;;) gl.flush(); }})": "never stops",
    f"{GET_GL} const s = gl.createShader(gl.VERTEX_SHADER);"
    "gl.shaderSource(s, 'oops'); gl.compileShader(s);": "shader does not compile: 'oops'",
    '</script><script src="gone.js">': "could not load gone.js",
}


@pytest.mark.parametrize(("script", "cause"), BROKEN_PAGES.items(), ids=BROKEN_PAGES.values())
def test_a_broken_page_gets_a_clear_message(compare, site, script, cause):
    (site / "broken.html").write_text(f"<canvas></canvas><script>{script}</script>")
    assert_refused(compare("point", "site/broken.html", "--timeout", "4"), cause)


def test_an_error_that_ends_the_animation_is_no_match(compare, site):
    edit(site / "point/index.html", "scene.turn(0.5);", "scene.turn(0.5); oops();")
    assert_refused(compare("point", "site/point", "--canvas", "#point"), "oops")


def test_what_is_not_there(compare, lighting, tmp_path):
    assert_refused(compare("point", "nothing.html"), "no page at", "nothing.html")
    assert_refused(
        compare("point", "site/point", "--canvas", "#none", "--timeout", "4"), "matches nothing"
    )
    assert_refused(compare("point", "site/point", "--canvas", "[["), "not a selector")
    command = "compare point --original site/point"
    for variable, value, cause in (
        ("LIGHTING_BROWSER", "/nowhere", "Install Chrome"),
        ("PLAYWRIGHT_NODEJS_PATH", shutil.which("false"), "Playwright did not start"),
    ):
        assert_refused(lighting(command, env={variable: value, "TMPDIR": str(tmp_path)}), cause)
    (tmp_path / "playwright.py").write_text("raise ImportError")
    assert_refused(lighting(command), "[browser]")


def test_a_page_gets_its_scripts_and_none_of_the_readers_other_files(tmp_path):
    folder = tmp_path / "a/b/c/page"
    folder.mkdir(parents=True)
    (folder / "../.hidden").mkdir()
    for name in (
        "index.html",
        "data.json",
        ".env",
        "../library.js",
        "../taxes.txt",
        "../cube.vsh",
        "../.hidden/config.js",
        "../../../../far.js",
    ):
        (folder / name).touch()
    (folder / "link.txt").symlink_to(folder / "../taxes.txt")
    files = PageFiles(str(folder))
    for served in "b/c/page/data.json", "b/c/library.js", "data.json", "b/c/cube.vsh":
        assert files.find(f"{ORIGIN}/{served}")
    for kept in (
        "b/c/.hidden/config.js",
        "b/c/page/.env",
        "b/c/taxes.txt",
        "b/c/page/link.txt",
        "%2e%2e/far.js",
        "b/c/page/",
    ):
        assert not files.find(f"{ORIGIN}/{kept}")


def test_a_built_site_is_served_from_its_root_and_a_refusal_is_ours(compare, site):
    deep = site / "a/b/c/d/六 e"
    shutil.copytree(site / "directional", deep)
    (site / "index.html").touch()
    edit(deep / "index.html", '"../', '"/')
    assert_matches(compare("", deep / "index.html"), 6)

    (site / "data.js").rename(site / ".data.js")
    edit(deep / "index.html", "/data.js", "/.data.js")
    assert_refused(compare("", deep / "index.html"), ".data.js", "lighting does not serve")


@pytest.mark.parametrize(
    ("chrome", "edge", "said"),
    [
        ("is not found", None, None),
        ("is not found", "is not found", "no browser found"),
        ("crashed", "is not found", "chrome did not start"),
    ],
)
def test_edge_is_tried_where_there_is_no_chrome(monkeypatch, chrome, edge, said):
    async def launch(channel, **_):
        if failure := {"chrome": chrome, "msedge": edge}[channel]:
            raise Error(f"{channel} {failure}")
        return channel

    monkeypatch.setenv("PATH", "")
    monkeypatch.delenv("LIGHTING_BROWSER", raising=False)
    launching = chromium.launch(SimpleNamespace(chromium=SimpleNamespace(launch=launch)))
    with pytest.raises(LightingError, match=said) if said else nullcontext():
        assert asyncio.run(launching) == "msedge"
