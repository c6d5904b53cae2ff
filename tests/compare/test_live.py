"""`compare --original` and the report, in real Chromium."""

import shutil
import tempfile
import threading
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import psutil
import pytest
from playwright.sync_api import sync_playwright

from lighting.compare.page_files import ORIGIN, PageFiles
from tests.support import assert_refused, edit, need, wait_until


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


@contextmanager
def open_report(path):
    need("chromium", "chromium")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        problems = []
        page.on("pageerror", problems.append)
        page.on(
            "request",
            lambda request: problems.extend([request.url] * (request.url != path.as_uri())),
        )
        page.goto(path.as_uri())
        yield page
        assert problems == []


def assert_matches(result, frames):
    assert result.returncode == 0, result.stdout + result.stderr
    assert f" {frames}/{frames} " in result.stdout


def test_a_page_that_goes_by_date_and_lets_the_browser_clear_depth(compare):
    result = compare("directional", "site/directional")
    assert_matches(result, 6)
    assert result.stdout.splitlines()[1].split()[2:4] == ["same", "same"]


def test_a_url(compare, site):
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=site)
    ) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        found, missing = (
            compare("directional", f"http://127.0.0.1:{server.server_port}/{name}/")
            for name in ("directional", "nothing")
        )
        server.shutdown()
    assert_matches(found, 6)
    assert_refused(missing, "404")


@pytest.mark.parametrize("clock", ["time", "performance.now()", "Date.now()"])
def test_other_clocks(compare, site, clock):
    edit(site / "directional/index.html", "function loop()", "function loop(time = 0)")
    edit(site / "directional/index.html", "new Date().getTime() - start", clock)
    assert_matches(compare("directional", "site/directional/index.html"), 6)


@pytest.mark.parametrize(
    ("lesson", "canvas"), [("point-stale", "#point-stale canvas"), ("point", "canvas >> nth=1")]
)
def test_two_canvases_that_count_frames_after_a_click(compare, lesson, canvas):
    assert_matches(
        compare(lesson, "site/point", "--canvas", canvas, "--click", f"#{lesson} .turn"), 6
    )


def test_controls_that_draw_outside_the_loop(compare):
    result = compare(
        "point",
        "site/point",
        "--canvas",
        "#point",
        "--click",
        "#point .dark",
        "--click",
        "#point .bulb",
    )
    assert_matches(result, 1)
    assert "does not move" in result.stdout


def test_two_canvases_need_a_choice(compare):
    assert_refused(compare("point", "site/point"), "2 WebGL canvases", "--canvas")


def test_other_names_are_compared_by_pixels(compare, site):
    for file in "data.js", "directional/scene.js":
        edit(site / file, "normalMatrix", "uNormals")
        edit(site / file, "lightDirection", "uSun")
    result = compare("directional", "site/directional")
    assert_matches(result, 6)
    assert "no lightDirection, normalMatrix, so the pixels alone decide" in result.stdout
    edit(site / "directional/scene.js", "[0, -1, 0]", "[0, 1, 0]")
    assert compare("directional", "site/directional").returncode == 1


def test_another_layout_of_the_same_vertices_is_no_mistake(compare, site):
    edit(
        site / "directional/scene.js",
        "Array(DIRECTIONAL_VERTICES)",
        "Array([9, 9, ...DIRECTIONAL_VERTICES])",
    )
    edit(site / "directional/scene.js", "24, offset)", "24, offset + 8)")
    assert_matches(compare("directional", "site/directional"), 6)


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        (
            "directional/scene.js",
            "M.transpose(M.inverse(model))",
            "M.inverse(model)",
            "on the page, normalMatrix is the transpose of the port's",
        ),
        (
            "directional/scene.js",
            '["normal", 12]',
            '["normal", 0]',
            "on the page, normal: offset 0, the port has 12",
        ),
        (
            "directional/scene.js",
            '"normalMatrix"',
            '"normalMatirx"',
            "normalMatrix never reaches the shaders",
        ),
        (
            "directional/scene.js",
            "[0, -1, 0]",
            "[0, NaN, 0]",
            "lightDirection holds numbers that are not finite",
        ),
        ("data.js", "AMBIENT = 0.3", "AMBIENT = 0.32", "look at the shaders"),
        (
            "point/scene.js",
            "Uint8Array(POINT",
            "Uint16Array(POINT",
            "on the page, index 1 is 0, the port has 1",
        ),
    ],
)
def test_a_learners_mistake_is_named(compare, site, file, old, new, cause):
    edit(site / file, old, new)
    lesson, more = ("point", ["--canvas", "#point"]) if "point" in file else ("directional", [])
    result = compare(lesson, f"site/{lesson}", *more)
    assert cause in result.stdout, result.stderr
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
    "gl.shaderSource(s, 'oops'); gl.compileShader(s);": "vertex shader does not compile: ERROR",
    '</script><script src="gone.js">': "could not load /",
}


@pytest.mark.parametrize(("script", "cause"), BROKEN_PAGES.items(), ids=BROKEN_PAGES.values())
def test_a_broken_page_gets_a_clear_message(compare, site, script, cause):
    (site / "broken.html").write_text(f"<canvas></canvas><script>{script}</script>")
    assert_refused(compare("point", "site/broken.html", "--timeout", "6"), cause)


def test_an_error_that_ends_the_animation_is_no_match(compare, site):
    edit(site / "point/index.html", "scene.turn(0.5);", "scene.turn(0.5); oops();")
    assert_refused(
        compare("point", "site/point", "--canvas", "#point", "--click", "#point .turn"), "oops"
    )


def test_what_is_not_there(compare, lighting, tmp_path):
    assert_refused(compare("point", "nothing.html"), "no page at", "nothing.html")
    assert_refused(
        compare("point", "site/point", "--canvas", "#none", "--timeout", "6"), "matches nothing"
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
    for name in (
        "index.html",
        "data.json",
        ".env",
        "../library.js",
        "../taxes.txt",
        "../../../../far.js",
    ):
        (folder / name).touch()
    (folder / "link.txt").symlink_to(folder / "../taxes.txt")
    files = PageFiles(str(folder))
    for served in "b/c/page/data.json", "b/c/library.js", "data.json":
        assert files.find(f"{ORIGIN}/{served}")
    for kept in "b/c/page/.env", "b/c/taxes.txt", "b/c/page/link.txt", "%2e%2e/far.js", "b/c/page/":
        assert not files.find(f"{ORIGIN}/{kept}")


def test_the_report(lighting, tmp_path):
    assert lighting("compare --normal-matrix none -o here").returncode == 1
    with open_report(tmp_path / "here/report.html") as page:
        assert "normalMatrix is always the identity" in page.inner_text("#verdict")
        assert "normalMatrix" in page.inner_text("#calls tr.differs")
        first = page.get_attribute("#original", "src")
        page.click("text=900 ms, 800 wide")
        assert page.get_attribute("#original", "src") != first
        page.wait_for_function(
            "() => [...document.images].every(image => image.naturalWidth == 800)"
        )

        box = page.locator("#wipe").bounding_box()
        page.mouse.move(box["x"] + box["width"] / 2, box["y"] + 20)
        page.mouse.down()
        page.mouse.move(box["x"] + box["width"] * 0.2, box["y"] + 20)
        clip = page.evaluate("getComputedStyle(document.querySelector('#wipe-port')).clipPath")
        assert 15 < float(clip.split()[-1].rstrip("%)")) < 25
        page.mouse.up()

        page.click("#lessons >> text=point-stale")
        assert page.inner_text("#verdict") == "Matches in 9 of 9 frames"
        assert page.locator("#setup tr.differs").count() == 0
        assert "one buffer" in page.text_content("#setup")


def test_a_pages_text_stays_text(compare, site, tmp_path):
    markup = "</script><img src=x onerror=oops()>"
    edit(
        site / "directional/scene.js",
        "gl.enable(",
        f'at("{markup}"); reportError(new Error("{markup}\\x1b[2J")); gl.enable(',
    )
    result = compare("directional", "site/directional")
    assert f"{markup}?[2J" in result.stdout
    with open_report(tmp_path / "out/compare/report.html") as page:
        assert markup in page.inner_text("#notes")
        assert markup in page.text_content("#setup")
