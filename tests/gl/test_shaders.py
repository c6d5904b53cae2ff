import shutil
import subprocess

import pytest

from lighting.gl.shader_file import first_error, read_shader, with_version
from lighting.tools.cli.copies import built_in_shaders
from lighting.tools.errors import LightingError
from lighting.tools.glsl.notes import Variant
from tests.support import ROOT, assert_refused, edit, need


@pytest.mark.parametrize("path", built_in_shaders(), ids=lambda path: path.name)
def test_valid_as_webgl_1_and_as_the_probes_variant(path):
    need("glslangValidator", "glslang-tools")
    pair = [with_version(read_shader(f"{path.stem}.{end}")) for end in ("vert", "frag")]
    variant = Variant(*pair)
    is_fragment = path.suffix == ".frag"
    for text in pair[is_fragment], (variant.vertex_text, variant.fragment_text)[is_fragment]:
        command = ["glslangValidator", "--stdin", "-S", path.suffix[1:]]
        result = subprocess.run(command, input=text, text=True, capture_output=True)
        assert result.returncode == 0, result.stdout


@pytest.mark.parametrize("path", built_in_shaders(), ids=lambda path: path.name)
def test_a_version_1_folder_works_whole_or_one_file_at_a_time(picture, tmp_path, path):
    stored = ROOT / "tests/cases/shaders/version-1"
    shutil.copy(stored / path.name, tmp_path)
    for folder in stored, tmp_path:
        gap = picture(path.stem, seconds=1, shaders=folder) - picture(path.stem, seconds=1)
        assert (abs(gap).max(axis=2) > 1).mean() < 0.0005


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
    edit(path, "vec4(1.0, 0.0,", "/* 法 */ vec4(0.0, 1.0,")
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
@pytest.mark.parametrize("heading", ["0:1(1): warning: meh", "Failed with the following errors:"])
def test_each_vendors_log_gives_the_line(heading, log):
    line, cause = first_error(f"{heading}\n{log}")
    assert (line, cause[-3:]) == (2, "bad")


def test_a_driver_without_webgls_dialect_says_so(lighting):
    result = lighting(
        "render point -o a.png",
        env={
            "MESA_EXTENSION_OVERRIDE": "-GL_ARB_ES2_compatibility",
            "MESA_SHADER_CACHE_DISABLE": "true",
        },
    )
    assert_refused(result, "this driver cannot take WebGL's shaders")


def test_full_width_punctuation_works_with_a_warning(lighting, shaders):
    edit(shaders / "point.frag", "= v_Color;", "= v_Color；")
    result = lighting("render point -o a.png --shaders", shaders)
    assert result.returncode == 0
    assert 'point.frag:7: a browser would refuse the "；" (U+FF1B)' in result.stderr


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
def test_a_shader_may_drop_attributes_and_uniforms(picture, shaders, lesson):
    name = "position" if lesson == "directional" else "a_Position"
    main = f"void main() {{ gl_Position = vec4({name}.xy * 4.0, 0, 1); }}"
    (shaders / f"{lesson}.vert").write_text(f"attribute vec4 {name}; {main}")
    (shaders / f"{lesson}.frag").write_text("void main() { gl_FragColor = vec4(0, 1, 0, 1); }")
    assert (picture(lesson, shaders=shaders) == (0, 255, 0)).all()


def test_copies_never_replace_a_readers_file(lighting, shaders):
    (shaders / "point.vert").write_text("mine")
    (shaders / "point.frag").unlink()
    assert "Copied 1 " in lighting("shaders", shaders).stdout
    assert (shaders / "point.vert").read_text() == "mine"
    assert "gl_FragColor" in (shaders / "point.frag").read_text()
