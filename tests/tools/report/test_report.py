"""The report, in real Chromium, at a desktop's width and a phone's."""

from contextlib import contextmanager

import numpy as np
import pytest

from lighting.tools.check.verdict import Cause, Verdict
from lighting.tools.messages.explanations import EXPLANATIONS
from lighting.tools.report.report import write_verdicts
from tests.support import ROOT, chromium_page, edit

DESKTOP, PHONE = 1280, 375


@pytest.fixture(scope="module")
def opened():
    """with opened(path) as page: the page may ask for nothing else, and raise no error."""

    @contextmanager
    def open_report(path, width=DESKTOP, **options):
        page = first.context.browser.new_page(viewport={"width": width, "height": 800}, **options)
        problems = []
        page.on("pageerror", problems.append)
        page.on("request", lambda asked: problems.extend({asked.url} - {path.as_uri()}))
        page.goto(path.as_uri())
        yield page
        page.close()
        assert problems == []

    with chromium_page() as first:
        yield open_report


def test_it_leads_to_the_cause_the_line_and_the_pixel(opened, lighting, shaders, tmp_path):
    edit(shaders / "point.vert", "(u_NormalMatrix * vec4(a_Normal, 1.0)).xyz", "a_Normal")
    assert lighting("compare point --shaders mine -o r.html").returncode == 1
    for width in DESKTOP, PHONE:
        with opened(tmp_path / "r.html", width) as page:
            assert page.inner_text("#verdict") == "Not the article's picture"
            assert "point.vert:19" in page.inner_text(".cause .place")
            assert "worldNormal" in page.locator(".cause code").all_inner_texts()
            assert EXPLANATIONS["normals-stale"].code in page.inner_text(".about")
            assert "normalize(a_Normal)" in page.inner_text(".edit ins")
            assert page.locator(".worst").first.is_visible()
            assert "lighting compare point --shaders mine -o r.html" in page.inner_text("footer")

            picture = page.locator("figure img").first
            small = picture.bounding_box()["width"]
            page.get_by_label("Enlarge").first.press("Space")
            assert picture.bounding_box()["width"] > 1.8 * small

            sides = page.locator(".wipe").first.locator("span").all_inner_texts()
            assert sides == ["← Your shaders", "The original →"]
            page.locator(".wipe input").first.press("ArrowLeft")
            right_side = page.locator(".wipe img + img").first
            assert "48%" in right_side.evaluate("img => getComputedStyle(img).clipPath")

            page.evaluate("document.querySelectorAll('details').forEach(one => one.open = true)")
            assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_only_the_call_that_causes_the_difference_is_red(opened, lighting, tmp_path):
    lighting("copy point mine")
    edit(tmp_path / "mine/lesson.py", "glm.transpose(normal_matrix)", "normal_matrix")
    edit(tmp_path / "mine/lesson.py", ", 1, 100)", ", 1, 50)")  # the far plane, which is harmless
    assert lighting("compare mine").returncode == 1
    with opened(tmp_path / "out/compare/report.html", PHONE) as page:
        red = page.locator("tr.call-cause")
        assert all("u_NormalMatrix" in row for row in red.all_text_contents())
        webgl, opengl, line = red.first.locator("td").all_inner_texts()
        assert webgl.startswith("gl.uniformMatrix4fv(") and opengl.startswith("glUniformMatrix4fv(")
        assert line.startswith("lesson.py:")
        assert page.locator("tr.call-differs", has_text="u_MvpMatrix").count() > 0
        assert page.inner_text(".key .call-cause") == "causes the difference"
        head = red.first.locator("td").first.evaluate(
            "td => getComputedStyle(td, ':before').content"
        )
        assert "WebGL" in head


def test_a_right_page_shows_no_red_and_needs_no_script(opened, lighting, tmp_path):
    assert lighting("compare --original", ROOT / "tests/cases/pages/p-ok.html").returncode == 0
    with opened(tmp_path / "out/compare/report.html", java_script_enabled=False) as page:
        assert page.inner_text("#verdict") == "The same picture as the article's"
        assert page.locator("tr.call-cause, .wrong, .worst").count() == 0
        assert page.locator("figure img").first.is_visible()


def test_the_port_lists_its_lessons_and_differs_only_on_purpose(opened, lighting, tmp_path):
    assert lighting("compare").returncode == 0
    with opened(tmp_path / "out/compare/report.html") as page:
        assert page.locator(".list a").count() == page.locator("section[id]").count() == 4
        assert page.locator("tr.call-cause, tr.call-differs").count() == 0
        assert "three buffers" in page.text_content("body")


def test_a_pages_text_stays_text_and_a_long_list_says_so(opened, lighting, site, tmp_path):
    markup = "</script><img src=x onerror=oops()>"
    noise = f'at("{markup}"); reportError(new Error("{markup}\\x1b[2J"));'
    noise += "for (const _ of range(500)) gl.flush();"
    edit(site / "directional/scene.js", "gl.enable(", f"{noise} gl.enable(")
    assert f"{markup}?[2J" in lighting("compare --original site/directional").stdout
    with opened(tmp_path / "out/compare/report.html") as page:
        assert markup in page.inner_text("section")
        assert markup in page.text_content(".setup")
        assert "more calls are left out" in page.text_content(".setup")


def test_a_class_opens_on_its_table(opened, tmp_path):
    picture = np.full((300, 400, 4), 255, np.uint8)
    verdicts = [
        ("ann/<b>.py", Verdict(summary="All is well.", theirs=picture)),
        ("bo", Verdict([Cause("depth", "It is off.", "Turn it on.")], theirs=picture)),
        ("chen", Verdict(unchecked=["It hangs."])),
    ]
    write_verdicts(tmp_path / "r.html", "lighting check", verdicts)
    for width in DESKTOP, PHONE:
        with opened(tmp_path / "r.html", width) as page:
            assert page.inner_text("#verdict") == "1 right, 1 wrong, 1 unchecked"
            assert [row.split() for row in page.locator(".list tr:has(td)").all_inner_texts()] == [
                ["ann/<b>.py", "right", "All", "is", "well."],
                ["bo", "wrong", "depth"],
                ["chen", "unchecked", "It", "hangs."],
            ]
            assert page.locator(".list img").count() == 2
            page.get_by_role("link", name="bo").click()
            assert "Turn it on." in page.inner_text(":target")
            assert page.evaluate("document.documentElement.scrollWidth") <= width
