"""Pages in real Chromium: what is read from them, what they are served, and how they fail."""

import asyncio
import threading
from base64 import b64encode
from contextlib import closing, nullcontext
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image
from playwright.async_api import Error

from lighting.tools.capture.browser import chromium
from lighting.tools.capture.browser.page import canvases_of
from lighting.tools.capture.browser.page_files import ORIGIN, PageFiles
from lighting.tools.capture.browser.visit import Visit
from lighting.tools.capture.snapshot import MAX_DRAWS
from lighting.tools.errors import LightingError
from tests.support import need

KIT = """
function begin(kind = "webgl", vertex = null, fragment = null) {
  window.gl = document.querySelector("canvas").getContext(kind);
  window.program = gl.createProgram();
  const sources = [
    vertex ?? `attribute vec4 corner; uniform mat4 pose;
      void main() { gl_Position = pose * corner; }`,
    fragment ?? `precision mediump float; uniform sampler2D skin; uniform float glow;
      void main() { gl_FragColor = texture2D(skin, vec2(0.5)) + glow; }`];
  [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].forEach((stage, i) => {
    const shader = gl.createShader(stage);
    gl.shaderSource(shader, sources[i]);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  });
  gl.linkProgram(program);
  gl.useProgram(program);
  feed("corner", [-1, -1, 1, -1, 1, 1, -1, 1, 0, 0, 1, 0, 1, 1, 0, 1], 2);
  scale(0.5);
}
const at = name => gl.getUniformLocation(program, name);
function scale(x) {
  gl.uniformMatrix4fv(at("pose"), false, [x, 0, 0, 0, 0, 0.5, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]);
}
function fill(target, data) {
  const buffer = gl.createBuffer();
  gl.bindBuffer(target, buffer);
  gl.bufferData(target, data, gl.STATIC_DRAW);
  return buffer;
}
function feed(name, numbers, size, columns = 1) {
  fill(gl.ARRAY_BUFFER, new Float32Array(numbers));
  const slots = [...Array(columns).keys()].map(i => gl.getAttribLocation(program, name) + i);
  slots.forEach((slot, i) => {
    gl.vertexAttribPointer(slot, size, gl.FLOAT, false, 4 * size * columns, 4 * size * i);
    gl.enableVertexAttribArray(slot);
  });
  return slots;
}
const draw = () => gl.drawArrays(gl.TRIANGLES, 0, 3);
const loop = paint => (function again() { paint(); requestAnimationFrame(again); })();
"""
FRAGMENT_300 = "`#version 300 es\nprecision highp float; out vec4 c; void main() { c = vec4(1); }`"


@pytest.fixture(scope="module")
def browser(gl_context):
    need("chromium", "chromium")
    with closing(chromium.Browser()) as browser:
        yield browser


@pytest.fixture
def capture(browser, tmp_path):
    """The snapshot of a page whose script starts on line 2."""

    def run(script, html="", seconds=60, saved_as=("utf-8", None, "\n"), **options):
        (tmp_path / "page").mkdir(exist_ok=True)
        (tmp_path / "page/kit.js").write_text(KIT, saved_as[0])
        head = f'<canvas width=40 height=40></canvas>{html}<script src="kit.js"></script>'
        (tmp_path / "page/a.html").write_text(f"{head}<script>\n{script}</script>", *saved_as)
        visit = Visit(str(tmp_path / "page"), seconds, **options)
        browser.start(visit.run).result()
        (canvas,) = canvases_of(visit)
        return canvas.snapshot

    return run


def own_line(place):
    return next(one.line for one in (place, *place.callers) if one.file.endswith("a.html"))


def test_a_place_leads_out_of_a_wrapper_and_a_helper(capture):
    snapshot = capture("""begin(); const plain = gl; gl = {};
        for (const key in plain) gl[key] = plain[key]?.call ? (...all) => plain[key](...all) : null;
        scale(0.7);
        gl.drawArrays(4, 0, 3);""")
    (draw,) = snapshot.frames[0].draws
    stack = draw.set_at["pose"], *draw.set_at["pose"].callers
    assert [Path(place.file).name for place in stack] == ["a.html", "kit.js", "a.html"]
    assert (stack[0].line, stack[2].line, draw.place.callers[0].line) == (3, 4, 5)
    assert own_line(draw.attributes["corner"].place) == 2
    assert draw.unset == {"glow"}


def test_only_the_elements_that_a_call_fills_are_set(capture):
    fragment = """`precision mediump float; uniform vec2 lamps[4]; uniform float glow;
        void main() { gl_FragColor = vec4(lamps[0] + lamps[1], lamps[2] + lamps[3]) * glow; }`"""
    snapshot = capture(f"""begin("webgl", null, {fragment}); draw();
        gl.uniform2fv(at("lamps"), [0, 0, 1, 2]);
        gl.uniform2fv(at("lamps[3]"), [3, 4, 5, 6]); draw();""")
    draw = snapshot.frames[0].draws[1]
    assert (draw.unset, draw.set_at["lamps[1]"].line) == ({"lamps[2]", "glow"}, 4)
    assert [draw.uniforms[f"lamps[{n}]"].tolist() for n in (1, 3)] == [[1, 2], [3, 4]]


def test_each_refusal_has_its_code_and_line(capture):
    snapshot = capture("""begin();
        gl.uniform3f(at("glow"), 1, 1, 1);
        gl.uniformMatrix4fv(at("pose"), true, new Float32Array(16));
        gl.uniform1f({}.typo, 1);
        gl.uniform1f(at("unused"), 1); gl.texParameteri(0, 0, 0); gl.enable(gl.BLEND);
        gl.enableVertexAttribArray(gl.getAttribLocation(program, "normal"));
        gl.drawElements(gl.TRIANGLES, 3, gl.UNSIGNED_BYTE, 0);
        gl.enable(1);
        gl.useProgram(null); gl.uniform1i(at("skin"), 0);""")
    found = [(one.reason, one.subject, one.detail, one.place.line) for one in snapshot.refusals]
    assert found == [
        ("wrong-type", "glow", "float", 3),
        ("transpose", "pose", "", 4),
        ("no-location", None, "", 5),
        ("no-attribute", "normal", "", 7),
        ("no-index-buffer", None, "", 8),
        ("other", None, "INVALID_ENUM", 9),
        ("no-program", "skin", "", 10),
    ]


def test_alike_draws_are_sampled_and_lines_use_up_nothing(capture):
    (frame,) = capture("""begin();
        for (let i = 0; i < 900; i++) gl.drawArrays(gl.LINES, i % 6, 2);
        for (let i = 1; i <= 100; i++) { scale(i); draw(); }
        scale(7); draw();""").frames
    scales = [draw.uniforms["pose"][0, 0] for draw in frame.draws if draw.elements.triangles.size]
    assert scales == [*range(1, 13), 16, 32, 64, 7]
    assert (frame.alike_unread, frame.unread) == (85, 0)
    assert len({id(draw.attributes["corner"].data) for draw in frame.draws}) == 1


def test_draws_past_the_limit_are_counted(capture):
    (frame,) = capture("""begin();
        for (let i = 0; i < 520; i++) { feed("corner", [i, 0, 1, 1, 0, 1], 2); draw(); }""").frames
    assert (len(frame.draws), frame.unread) == (MAX_DRAWS, 520 - MAX_DRAWS)


def test_faces_drawn_one_by_one_are_one_object_and_what_is_wiped_is_none(capture):
    (frame,) = capture("""begin(); draw();
        gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer()); draw();
        gl.bindFramebuffer(gl.FRAMEBUFFER, null); gl.clear(gl.COLOR_BUFFER_BIT);
        for (const first of [0, 4]) gl.drawArrays(gl.TRIANGLE_FAN, first, 4);""").frames
    assert [draw.is_offscreen for draw in frame.draws] == [True, False]
    assert frame.draws[1].elements.triangles.tolist() == [
        [0, 1, 2],
        [0, 2, 3],
        [4, 5, 6],
        [4, 6, 7],
    ]


def test_a_blocks_members_and_a_range_of_elements(capture):
    vertex = """`#version 300 es
        in vec4 corner;
        layout(std140) uniform Scene { mat3 turn; layout(row_major) mat2 skew; float by[2]; } s;
        void main() { gl_Position = vec4(s.turn * corner.xyz * s.by[1], s.skew[0][1]); }`"""
    (frame,) = capture(f"""begin("webgl2", {vertex}, {FRAGMENT_300});
        const block = fill(gl.UNIFORM_BUFFER, 512);
        gl.bufferSubData(gl.UNIFORM_BUFFER, 256, new Float32Array(Array(28).keys()));
        gl.uniformBlockBinding(program, 0, 2);
        gl.bindBufferRange(gl.UNIFORM_BUFFER, 2, block, 256, 112);
        fill(gl.ELEMENT_ARRAY_BUFFER, new Uint16Array([0, 1, 2, 3]));
        gl.drawRangeElements(gl.TRIANGLES, 1, 3, 3, gl.UNSIGNED_SHORT, 2);""").frames
    (draw,) = frame.draws
    assert {name: value.tolist() for name, value in draw.uniforms.items()} == {
        "Scene.turn": [[0, 4, 8], [1, 5, 9], [2, 6, 10]],
        "Scene.skew": [[12, 13], [16, 17]],
        "Scene.by[0]": [20],
        "Scene.by[1]": [24],
    }
    assert (draw.elements.triangles.tolist(), draw.unsupported) == ([[1, 2, 3]], "")


INSTANCING = {
    "webgl2": """gl.bindVertexArray(gl.createVertexArray());
        const divide = (...all) => gl.vertexAttribDivisor(...all);
        const drawAll = (...all) => gl.drawArraysInstanced(...all);""",
    "webgl": """const arrays = gl.getExtension("OES_vertex_array_object");
        const angle = gl.getExtension("ANGLE_instanced_arrays");
        arrays.bindVertexArrayOES(arrays.createVertexArrayOES());
        const divide = (...all) => angle.vertexAttribDivisorANGLE(...all);
        const drawAll = (...all) => angle.drawArraysInstancedANGLE(...all);""",
}


@pytest.mark.parametrize("kind", INSTANCING)
def test_each_instance_is_a_draw(capture, kind):
    vertex = """`attribute vec4 corner; attribute mat4 model; attribute vec2 shift;
        void main() { gl_Position = model * corner + shift.xyxy; }`"""
    snapshot = capture(f"""begin("{kind}", {vertex}); {INSTANCING[kind]}
        feed("corner", [0, 0, 1, 0, 0, 1], 2);
        for (const slot of feed("model", Array(320).keys(), 4, 4)) divide(slot, 1);
        divide(feed("shift", Array(20).keys(), 2)[0], 2);
        drawAll(gl.TRIANGLES, 0, 3, 20);""")
    (frame,) = snapshot.frames
    assert [draw.uniforms["gl_InstanceID"][0] for draw in frame.draws] == [*range(12), 15]
    last = frame.draws[-1]
    assert (last.uniforms["model"] == np.arange(240, 256).reshape(4, 4).T).all()
    assert last.uniforms["shift"].tolist() == [14, 15]
    assert (list(last.attributes), last.unsupported, last.has_vertex_array) == (
        ["corner"],
        "",
        True,
    )
    assert (frame.alike_unread, snapshot.refusals) == (7, [])


def test_what_cannot_be_replayed_is_named(capture):
    (frame,) = capture("""begin("webgl2");
        fill(gl.ELEMENT_ARRAY_BUFFER, new Uint8Array([0, 1, 2, 255, 4, 5, 6]));
        gl.drawElements(gl.TRIANGLE_STRIP, 7, gl.UNSIGNED_BYTE, 0);
        gl.vertexAttribPointer(0, 4, gl.INT_2_10_10_10_REV, true, 0, 0); draw();""").frames
    assert [draw.unsupported for draw in frame.draws] == ["primitive restart", "a packed attribute"]


@pytest.mark.parametrize("start", ["load()", "setTimeout(load, 40)"])
def test_a_still_page_is_seen_with_the_image_that_it_loads_late(capture, tmp_path, start):
    (tmp_path / "Resources").mkdir()
    Image.new("RGB", (1, 1), (255, 128, 0)).save(tmp_path / "Resources/Skin.png")
    (tmp_path / "Resources/list.json").write_text('["../resources/skin.PNG"]')
    snapshot = capture(f"""begin(); loop(draw);
        async function load() {{
          const [src] = await (await fetch("../Resources/list.json")).json();
          Object.assign(new Image(), {{ src }}).onload = ({{ target }}) => {{
            gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
            gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, target);
          }};
        }}
        {start};""")
    (frame,) = snapshot.frames
    assert frame.pixels[25, 25].tolist() == [255, 128, 0, 255]
    assert str(tmp_path / "Resources/Skin.png") in snapshot.files


def test_sliders_give_more_poses_only_when_asked(capture):
    html = """<input type=range oninput="gl.uniform1f(at('glow'), value / 100); draw()">
        <input type=range oninput="oops()">
        <label>Width <input type=range max=1 step=any oninput="scale(value); draw()"></label>"""
    assert len(capture("begin(); draw();", html).frames) == 1
    snapshot = capture("begin(); gl.uniform1f(at('glow'), 0.5); draw();", html, moves_sliders=True)
    widths = [frame.draws[0].uniforms["pose"][0, 0] for frame in snapshot.frames]
    assert widths == pytest.approx([0.5, 0.6, 0.85, 0.2])
    assert snapshot.frames[1].label == "with the slider “Width” moved to 0.6"
    assert (snapshot.failure, snapshot.notes) == (None, [])


def test_a_page_that_waits_for_a_form_says_what_to_try(capture):
    form = '<form action="gone.html" onsubmit="draw()"><input type=submit></form>'
    assert "--click SELECTOR" in capture("begin();", form).gave_up
    snapshot = capture("begin();", form, clicks=["input"])
    assert (snapshot.gave_up, len(snapshot.frames[0].draws)) == ("", 1)


def test_a_button_that_draws_is_pressed_and_one_that_throws_is_not_blamed(capture):
    html = '<button onclick="oops()">Save</button><button onclick="draw()">Draw</button>'
    snapshot = capture("begin();", html)
    assert (snapshot.failure, snapshot.notes) == (None, ["It was started with a click on “Draw”."])


def test_a_loop_that_lacks_only_its_draw_call_is_left_to_the_judge(capture):
    snapshot = capture("begin(); loop(() => gl.clear(gl.COLOR_BUFFER_BIT));")
    assert (snapshot.gave_up, snapshot.failure, snapshot.frames[0].draws) == ("", None, [])


@pytest.mark.parametrize(
    ("script", "said", "line"),
    [
        ("begin();\nlet = = 1;", "SyntaxError", 3),
        ("begin();\nfeed('corner', [], 2, -1);", "RangeError", 3),
        ("\nfetch('kit.js').then(() => oops());", "ReferenceError: oops is not defined", 3),
        ("begin('webgl', `void main() {\n  gl_Position = oops;\n}`);", "compile: 'oops'", 3),
    ],
)
def test_what_stops_a_page_has_its_line(capture, script, said, line):
    failure = capture(script).failure
    assert (said in failure.text, own_line(failure.place)) == (True, line)


@pytest.mark.parametrize(("encoding", "end"), [("utf-16", "\r\n"), ("gbk", "\r")])
def test_a_line_is_found_however_the_page_was_saved(capture, encoding, end):
    place = capture("// 光照\noops();", saved_as=(encoding, None, end)).failure.place
    assert (place.line, place.text) == (3, "oops();</script>")


@pytest.mark.parametrize(
    ("html", "script", "said"),
    [
        ("", "", "no WebGL canvas"),
        ("<iframe src=kit.js></iframe>", "", "try its frame"),
        ("", "begin(); for (;;) gl.flush();", "never stops"),
        ("<script src=.secret.js></script>", "secret();", ".secret.js, which lighting does not"),
        ("<img src=gone.png>", "begin();", "could not load gone.png"),
    ],
)
def test_what_is_not_the_pages_fault_is_no_failure(capture, tmp_path, html, script, said):
    (tmp_path / "page").mkdir()
    (tmp_path / "page/.secret.js").touch()
    snapshot = capture(script, html, seconds=5)
    assert (snapshot.failure, said in snapshot.gave_up) == (None, True), snapshot.gave_up


def test_an_address_with_a_password_opens_the_page_and_its_files(browser, tmp_path):
    class Guarded(SimpleHTTPRequestHandler):
        def do_GET(self):
            if self.headers["Authorization"] == f"Basic {b64encode(b'me:p@ss').decode()}":
                return super().do_GET()
            self.send_response(401)
            self.send_header("WWW-Authenticate", 'Basic realm="class"')
            return self.end_headers()

    (tmp_path / "kit.js").write_text(f"{KIT} begin(); draw();")
    (tmp_path / "index.html").write_text("<canvas></canvas><script src=/kit.js></script>")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Guarded, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        visit = Visit(f"http://me:p%40ss@127.0.0.1:{server.server_port}/", 60)
        browser.start(visit.run).result()
        server.shutdown()
    assert len(canvases_of(visit)[0].snapshot.frames[0].draws) == 1


def test_a_library_that_its_server_does_not_give_is_no_failure(capture, tmp_path):
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/matrix.js"
        snapshot = capture("Matrix();", f'<script src="{address}?key=1"></script>')
        server.shutdown()
    assert (snapshot.failure, f"could not load {address};" in snapshot.gave_up) == (None, True)


def served(page, names, classmates=()):
    for name in names:
        (page.parent / name).parent.mkdir(parents=True, exist_ok=True)
        (page.parent / name).touch()
    files = PageFiles(str(page), classmates)
    return [name for name in names if files.find(f"{files.url}/../{name}")]


@pytest.mark.parametrize(
    ("page", "public", "private"),
    [
        (
            "Documents/course/week5/a.html",
            "data.csv ../images/sky.jpg ../models/cow.json ../week4/m.js ../../library.js",
            ".env ../.git/a.js ../taxes.txt ../keys.json ../exams/scan.png ../../me.jpg "
            "../../images/me.jpg ../../shop/config.js",
        ),
        ("Downloads/a.html", "m.js skin.png models/cow.json", "taxes.pdf keys.json shop/config.js"),
        ("a.html", "js/m.js", "notes.txt Pictures/me.jpg .ssh/id"),
        ("week5/a.html", "data.csv ../lib/m.js", "../shop/config.js ../../someone/config.js"),
    ],
)
def test_a_page_gets_none_of_the_readers_other_files(tmp_path, monkeypatch, page, public, private):
    monkeypatch.setattr(Path, "home", lambda: tmp_path / "home")
    public = ["a.html", *public.split()]
    assert served(tmp_path / "home" / page, public + private.split()) == public


def test_neither_a_link_nor_its_own_text_takes_a_page_further(tmp_path):
    page = tmp_path / "ada/a.html"
    page.parent.mkdir()
    page.write_text('<script src="/ada/m.js"></script>')  # as a built site would
    (page.parent / "link.txt").symlink_to("../marks.csv")
    (tmp_path / "index.html").touch()
    assert served(page, ["m.js", "../marks.csv", "link.txt"]) == ["m.js"]
    files = PageFiles(str(page))
    assert files.find(f"{ORIGIN}/ada/m.js") == page.with_name("m.js")
    assert not files.find(f"{ORIGIN}/%2e%2e/%00/..%5Cmarks.csv")


def test_in_a_class_a_page_gets_nothing_of_the_others(tmp_path):
    pages = [tmp_path / name for name in ("ada/a.html", "bob/a.html", "cy.html", "di.html")]
    names = ["a.html", "data.csv", "../lib/m.js", "../bob/main.js"]
    assert served(pages[0], names, pages) == names[:3]
    names = ["cy.html", "cow.json", "lib/m.js", "di.html", "marks.csv", "bob/main.js"]
    assert served(pages[2], names, pages) == names[:3]


def test_a_repository_is_served_from_its_root_however_deep_the_page(tmp_path):
    page = tmp_path / "a/b/c/d/e/index.html"
    names = ["index.html", "../../../../../models/cow.obj"]
    assert served(page, names) == names[:1]
    (tmp_path / ".git").mkdir()
    assert served(page, names) == names


@pytest.mark.parametrize(
    ("chrome", "edge", "said"),
    [
        ("is not found", None, None),
        ("is not found", "is not found", "no browser found"),
        ("crashed", "is not found", "chrome did not start"),
    ],
)
def test_edge_is_tried_where_there_is_no_chrome(monkeypatch, chrome, edge, said):
    """An imitation of Windows and macOS, where no browser is on the PATH."""

    async def launch(channel, **_):
        if failure := {"chrome": chrome, "msedge": edge}[channel]:
            raise Error(f"{channel} {failure}")
        return channel

    monkeypatch.setenv("PATH", "")
    monkeypatch.delenv("LIGHTING_BROWSER", raising=False)
    launching = chromium.launch(SimpleNamespace(chromium=SimpleNamespace(launch=launch)))
    with pytest.raises(LightingError, match=said) if said else nullcontext():
        assert asyncio.run(launching) == "msedge"


def test_a_switch_that_acts_a_frame_late_leaves_no_trace(capture):
    script = """begin(); gl.enable(gl.DEPTH_TEST); const box = document.querySelector("input");
        loop(() => { draw(); box.checked ? gl.enable(gl.DEPTH_TEST) : gl.disable(gl.DEPTH_TEST); });"""
    (frame,) = capture(script, "<input type=checkbox checked>").frames
    assert frame.draws[0].depth_test
