import subprocess

import pytest

from lighting.errors import LightingError
from lighting.gl import api as GL
from lighting.gl.glsl import Source, explain_error, to_desktop
from lighting.host.shader_files import built_in_files
from tests.support import assert_refused, edit, need


@pytest.mark.parametrize("path", built_in_files(), ids=lambda path: path.name)
def test_valid_as_webgl_1_and_once_translated(path):
    need("glslangValidator", "glslang-tools")
    kind = GL.GL_VERTEX_SHADER if path.suffix == ".vert" else GL.GL_FRAGMENT_SHADER
    for text in "#version 100\n" + path.read_text(), to_desktop(kind, path.read_text()):
        command = ["glslangValidator", "--stdin", "-S", path.suffix[1:]]
        result = subprocess.run(command, input=text, text=True, capture_output=True)
        assert result.returncode == 0, result.stdout


AS_SAVED = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "gbk": lambda text: text.encode("gbk"),
    "big5, whose bytes end a comment in a backslash": lambda text: text.replace(
        "向量", "功"
    ).encode("big5"),
    "no-break spaces": lambda text: text.replace("    ", "\xa0\xa0\u3000").encode(),
    "version line": lambda text: f"#version 100\n{text}".encode(),
}


@pytest.mark.parametrize("save", AS_SAVED.values(), ids=AS_SAVED)
def test_a_readers_shader_works_however_it_was_saved(picture, shaders, save):
    path = shaders / "directional.frag"
    edit(path, "vec3(1.0, 0.0, 0.0)", "/* 法 */ vec3(0.0, 1.0, 0.0)")
    edit(path, "void main() {", "void main(void) { // 法向量")
    path.write_bytes(save(path.read_text(encoding="utf-8")))
    assert (picture("directional", shaders=shaders) == picture("directional")[..., [1, 0, 2]]).all()


def test_a_compile_error_shows_the_file_the_number_and_the_line(lighting, shaders):
    lines = ["/* one", "two */", "// 三", "void main() {", "  gl_FragColor = oops; // 错", "}"]
    (shaders / "point.frag").write_bytes("\r\n".join(lines).encode("utf-8-sig"))
    result = lighting("render point -o a.png --shaders", shaders)
    assert_refused(result, "point.frag:5:", "oops", "5 |   gl_FragColor = oops; // 错")


@pytest.mark.parametrize(
    "log", ["0:2(7): error: bad", "ERROR: 0:2: bad", "0(2) : error C0000: bad"]
)
def test_each_vendors_log_gives_the_line(log):
    message = explain_error(Source("a.vert", "first\nsecond\n"), f"0:1(1): warning: meh\n{log}")
    assert message.startswith("a.vert:2: ")
    assert message.endswith("bad\n    2 | second")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("v_Color", "v_Other", r"point\.frag:4: .*point\.vert has no varying v_Other"),
        ("void main", "void mane", "do not link"),
    ],
)
def test_shaders_that_do_not_fit_together(picture, shaders, old, new, cause):
    edit(shaders / "point.frag", old, new)
    with pytest.raises(LightingError, match=cause):
        picture("point", shaders=shaders)


@pytest.mark.parametrize("lesson", ["directional", "point"])
def test_a_shader_may_drop_every_attribute_and_uniform(picture, shaders, lesson):
    corner = "vec4(gl_VertexID % 3 == 1 ? 3 : -1, gl_VertexID % 3 == 2 ? 3 : -1, 0, 1)"
    (shaders / f"{lesson}.vert").write_text(f"void main() {{ gl_Position = {corner}; }}")
    (shaders / f"{lesson}.frag").write_text("void main() { gl_FragColor = vec4(0, 1, 0, 1); }")
    assert (picture(lesson, shaders=shaders) == (0, 255, 0)).all()


def test_copies_never_replace_a_readers_file(lighting, shaders):
    (shaders / "point.vert").write_text("mine")
    (shaders / "point.frag").unlink()
    assert "Copied 1 " in lighting("shaders", shaders).stdout
    assert (shaders / "point.vert").read_text() == "mine"
    assert "gl_FragColor" in (shaders / "point.frag").read_text()
