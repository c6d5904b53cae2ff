"""The report, in real Chromium, at a desktop's width and a phone's."""

from contextlib import contextmanager

import pytest

from tests.support import ROOT, chromium_page, edit


@contextmanager
def opened(path, width=1280, **options):
    with chromium_page(viewport={"width": width, "height": 800}, **options) as page:
        problems = []
        page.on("pageerror", problems.append)
        page.on("request", lambda asked: problems.extend({asked.url} - {path.as_uri()}))
        page.goto(path.as_uri())
        yield page
        assert problems == []


@pytest.mark.parametrize("width", [1280, 375])
def test_it_leads_to_the_cause_the_line_and_the_pixel(lighting, shaders, tmp_path, width):
    edit(shaders / "point.vert", "(u_NormalMatrix * vec4(a_Normal, 1.0)).xyz", "a_Normal")
    assert lighting("compare point --shaders mine -o r.html").returncode == 1
    with opened(tmp_path / "r.html", width) as page:
        assert page.inner_text("#verdict") == "Your shaders: not the article's picture"
        assert "normals-stale" in page.inner_text(".cause")
        assert "point.vert:19" in page.inner_text(".cause pre")
        assert "normalize(a_Normal)" in page.inner_text(".edit ins")
        assert page.locator(".worst").first.is_visible()
        assert "lighting compare point --shaders mine -o r.html" in page.inner_text("footer")
        assert "calls differ" in page.inner_text(".setup summary")
        assert "u_NormalMatrix" in page.locator(".setup tr.differs").first.text_content()
        assert page.locator(".setup tr.differs", has_text="by time").count() == 0

        page.click(".setup summary")
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.locator(".setup tr.same td >> nth=1").is_visible()

        picture = page.locator("figure img").first
        small = picture.bounding_box()["width"]
        picture.click()
        assert picture.bounding_box()["width"] > 1.8 * small
        page.locator(".wipe input").first.press("ArrowLeft")
        assert "48%" in page.evaluate(
            "getComputedStyle(document.querySelector('.wipe img + img')).clipPath"
        )


def test_a_right_page_shows_no_red_and_needs_no_script(lighting, tmp_path):
    assert lighting("compare --original", ROOT / "tests/cases/pages/p-ok.html").returncode == 0
    with opened(tmp_path / "out/compare/report.html", java_script_enabled=False) as page:
        assert page.inner_text("#verdict") == "Your page: the same picture as the article's"
        assert page.locator(".differs, .wrong, .worst").count() == 0
        assert page.locator("tr.harmless").count() > 0
        assert page.locator("figure img").first.is_visible()


def test_the_ports_set_up_differs_only_on_purpose(lighting, tmp_path):
    assert lighting("compare").returncode == 0
    with opened(tmp_path / "out/compare/report.html") as page:
        assert {
            text.partition(": ")[2] for text in page.locator(".setup summary").all_inner_texts()
        } == {"the same calls, or different on purpose"}
        assert "moved the bulb to (1.6, 1.0, 1.5)" in page.text_content("body")


def test_a_name_in_a_cause_is_set_as_code(lighting, tmp_path):
    lighting("copy point-stale mine")
    lighting("check mine")
    with opened(tmp_path / "out/check/report.html") as page:
        assert "staleNormal" in page.locator("code").all_inner_texts()


def test_a_pages_text_stays_text_and_a_long_list_says_so(lighting, site, tmp_path):
    markup = "</script><img src=x onerror=oops()>"
    noise = f'at("{markup}"); reportError(new Error("{markup}\\x1b[2J"));'
    noise += "for (const _ of range(500)) gl.flush();"
    edit(site / "directional/scene.js", "gl.enable(", f"{noise} gl.enable(")
    assert f"{markup}?[2J" in lighting("compare --original site/directional").stdout
    with opened(tmp_path / "out/compare/report.html") as page:
        assert markup in page.inner_text("section")
        assert markup in page.text_content(".setup")
        assert "more calls are left out" in page.text_content(".setup")
