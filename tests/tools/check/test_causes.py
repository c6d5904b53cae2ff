"""What each cause says, the line that it points at, and scenes that only look like mistakes."""

from dataclasses import replace

import numpy as np
import pytest

from lighting.tools.capture.snapshot import Attribute, ShaderText
from lighting.tools.check.judge import judge
from tests.tools.check.scenes import UNLIT, Program, box
from tests.tools.check.test_attempts import answer

SUN = "normalize(lamp - spot) => normalize(lamp)"
HIGHLIGHT = "vec4(shade, 1.0) => vec4(shade + pow(max(dot(n, normalize(toLamp + normalize(viewer - spot))), 0.0), 32.0), 1.0)"
REFLECTION = "vec4(shade, 1.0) => vec4(shade + pow(max(dot(normalize(viewer - spot), reflect(-toLamp, n)), 0.0), 8.0), 1.0)"
RIM = "vec3 toLamp => float rim = 1.0 - max(dot(n, normalize(viewer - spot)), 0.0);\n    vec3 toLamp && 0.15 + => 0.15 + 0.2 * rim +"
SKY = "vec3 toLamp => float sky = dot(n, vec3(0, 1, 0)) * 0.5 + 0.5;\n    vec3 toLamp && 0.15 + => 0.3 * sky +"
TWO_SIDED = "normalize(outward); => normalize(outward) * sign(dot(outward, viewer - spot));"
SPOT = "float cosine = dot(n, toLamp); => float cosine = 0.0;\n    if (dot(toLamp, normalize(lamp)) > 0.995) cosine = dot(n, toLamp);"
SECOND = "float glow = max(cosine, 0.0); => float glow = 0.3 * max(dot(n, normalize(vec3(1, 3, 1))), 0.0);\n    glow += 0.7 * max(cosine, 0.0);"
LOOP = "float glow = max(cosine, 0.0); => float glow = 0.0;\n    for (int i = 0; i < 3; i++) glow += 0.3 * max(dot(n, normalize(lamp + float(i) - spot)), 0.0); && float cosine = dot(n, toLamp); => "
REVERSED = "lamp - spot => spot - lamp"
STALE = "transpose(inverse(mat3(pose))) * facing => facing"
# One matrix for everything, and lighting in the object's own space.
BAKED = f"{STALE} && (pose * vec4(corner, 1.0)).xyz => corner"


@pytest.fixture
def verdict_of(replay):
    return lambda *edits, **options: judge(
        Program(" && ".join(edits), **options).snapshot(), replay
    )


@pytest.mark.parametrize(
    "edits",
    [
        HIGHLIGHT,
        REFLECTION,
        RIM,
        SKY,
        TWO_SIDED,
        SPOT,
        SECOND,
        LOOP,
        "normalize(lamp - spot) => normalize(viewer - spot)",
        "0.8 * glow => 0.8 * floor(glow * 4.0) / 4.0",
        "0.8 * glow => (glow > 0.5 ? 0.8 : 0.0)",
        "vec4(shade, 1.0) => vec4(pow(shade, vec3(1.0 / 2.2)), 1.0)",
        "0.8 * glow => 8.0 * glow / dot(lamp - spot, lamp - spot)",
        "paint * ( => texture(skin, spot.xy).rgb * ( && out vec4 => uniform sampler2D skin; out vec4",
        "normalize(lamp - spot) => lamp - spot && dot(n, toLamp) => dot(n, toLamp) / length(toLamp)",
    ],
    ids=lambda edits: edits[-40:],
)
def test_richer_lighting_is_right_with_no_note(verdict_of, edits):
    verdict = verdict_of(edits)
    assert (verdict.word, verdict.notes) == ("right", []), verdict.as_text()


def test_right_says_what_it_covered(verdict_of):
    verdict = verdict_of(LOOP, turns=True, has_second_object=True, unlit_before=70)
    assert "objects: 2, lights: 3, poses: 2" in verdict.summary


@pytest.mark.parametrize(
    ("edits", "kind", "said", "line"),
    [
        ([STALE], "normals-stale", "`n` does not turn", "outward = facing"),
        (["transpose(inverse(mat3(pose))) => inverse(mat3(pose))"], "normal-matrix", "with no transpose", "outward ="),
        (["transpose(inverse(mat3(pose))) * facing => (pose * vec4(facing, 1.0)).xyz"], "normal-matrix", "`vec4(facing, 0.0)`", "outward ="),
        (["transpose(inverse(mat3(pose))) => mat3(camera * pose)"], "normal-matrix", "different spaces", "outward ="),
        (["transpose(inverse(mat3(pose))) => mat3(lens * camera * pose)"], "normal-matrix", "square to the surface", "outward ="),
        (["* facing; => * -facing;"], "normals-data", "`-facing` turns the normal into", "outward ="),
        (["(pose * vec4(corner, 1.0)).xyz => corner"], "position-stale", "`toLamp` starts from", "spot = corner"),
        ([REVERSED], "light-reversed", "write `lamp - spot`", "vec3 toLamp"),
        ([REVERSED, SECOND], "light-reversed", "write `lamp - spot`", "vec3 toLamp"),
        ([REVERSED, RIM], "light-reversed", "write `lamp - spot`", "vec3 toLamp"),
        (["lamp - spot => lamp + spot"], "light-reversed", "write `lamp - spot`", "vec3 toLamp"),
        (["spot = (pose => spot = -(pose"], "light-reversed", "away from the bulb", "spot = -("),
        (["max(cosine => max(-cosine"], "light-reversed", "`-cosine` negates", "float glow"),
        (["normalize(lamp - spot) => normalize(-lamp)", SKY], "light-reversed", "nearly unlit", "vec3 toLamp"),
        (["normalize(lamp - spot) => lamp - spot", REFLECTION], "not-unit", "`toLamp` has a length of", "vec3 toLamp"),
        (["normalize(lamp - spot) => vec3(1, 2, 2)", TWO_SIDED], "not-unit", "`toLamp` has a length of 3,", "vec3 toLamp"),
        (["max(cosine, 0.0) => abs(cosine)", "lamp - spot => vec3(4, 0, -1) - spot"], "clamp", "write `max(cosine, 0.0)`", "float glow"),
        (["max(cosine, 0.0) => cosine", "lamp - spot => vec3(4, 0, -1)"], "clamp", "stays negative", "float cosine"),
        (["0.15 + 0.8 => 0.9 - 0.8"], "terms", "write `0.9 + 0.8 * glow`", "vec3 shade"),
        (["max(cosine, 0.0) => 1.0 - max(cosine, 0.0)"], "terms", "darker as it turns to the light", "float glow"),
        (["max(cosine, 0.0) => cos(cosine)"], "terms", "write `cosine`", "float glow"),
        (["paint * (0.15 + 0.8 * glow) => (0.15 * paint) * (glow * paint)"], "terms", "write `(0.15 * paint) + (glow * paint)`", "vec3 shade"),
        (["transpose(inverse(mat3(pose))) * facing => (vec4(facing, 0.0) * pose).xyz"], "matrix-order", "write `pose * vec4(facing, 0.0)`", "outward ="),
        (["paint * ( => 255.0 * paint * ("], "terms", "the shading is lost", "vec3 shade"),
        (["0.15 + => 4.0 +"], "terms", "the shading is lost", "vec3 shade"),
        (["0.15 + 0.8 * glow => 0.15"], "terms", "does not reach the colour", "vec3 shade"),
    ],
    ids=lambda value: str(value)[-40:],
)  # fmt: skip
def test_a_cause_has_its_facts_and_its_line(verdict_of, edits, kind, said, line):
    verdict = verdict_of(*edits)
    assert answer(verdict) == kind, verdict.as_text()
    (cause,) = verdict.causes
    assert said in f"{cause.text} {cause.help}"
    assert line in cause.place.text


@pytest.mark.parametrize(
    ("name", "word"), [("worldToEye", "right"), ("u_MvpMatrix", "wrong"), ("whole", "unchecked")]
)
def test_where_a_circling_camera_and_stale_normals_look_alike_the_name_decides(
    verdict_of, name, word
):
    verdict = verdict_of(BAKED, style="one matrix", names=(("whole", name),), turns=True)
    assert verdict.word == word
    assert word == "right" or f"`{name}`" in verdict.as_text()


def test_a_normal_through_the_one_matrix_is_not_taken_for_a_stretch(verdict_of):
    edits = "transpose(inverse(mat3(pose))) => mat3(whole)", SUN
    assert answer(verdict_of(*edits, style="one matrix", turns=True)) == "normal-matrix"


def test_a_direction_of_zeros(verdict_of):
    (cause,) = verdict_of(SUN, lamp=(0, 0, 0)).causes
    assert (cause.kind, cause.text) == ("uniform-unset", "`lamp` holds only zeros")


def test_two_still_objects_that_share_a_light_are_lit_in_one_space(verdict_of):
    alone = verdict_of(BAKED, style="one matrix")
    assert (alone.word, len(alone.notes)) == ("right", 1)
    assert "Turn the object" in alone.notes[0]
    together = verdict_of(BAKED, style="one matrix", has_second_object=True)
    assert together.causes[0].kind == "normals-stale"


def test_what_would_fail_only_if_the_object_were_stretched_is_a_note(verdict_of):
    edits = "transpose(inverse(mat3(pose))) => mat3(pose)"
    verdict = verdict_of(edits, is_ball=True)
    assert verdict.word == "right"
    assert verdict.notes == [
        "If `pose` stretched the object, `n` would lean: that takes the inverse-transpose."
    ]
    assert answer(verdict_of(edits, is_ball=True, stretch=(1.5, 0.6, 1))) == "normal-matrix"


def test_a_uniform_at_zero_is_wrong_only_if_a_measure_fails(verdict_of):
    edits = (
        "vec4(shade, 1.0) => vec4(shade + emissive, 1.0) && uniform vec3 => uniform vec3 emissive,"
    )
    spare = verdict_of(edits, uniforms=[("emissive", (0, 0, 0))], unset=["emissive"])
    assert (spare.word, spare.notes) == ("right", ["Never set, and so zero: `emissive`."])
    assert answer(verdict_of(uniforms=[("lamp", (0, 0, 0))], unset=["lamp"])) == "uniform-unset"


def test_the_articles_name_tells_a_sign_only_from_below(verdict_of):
    names = (("lamp", "lightDirection"),)
    assert verdict_of(SUN, names=names, lamp=(1, 2, 3)).word == "right"
    assert answer(verdict_of(SUN, names=names, lamp=(1, -3, 3))) == "light-reversed"
    assert verdict_of(SUN, lamp=(1, -3, 3)).word == "right"


def test_what_is_left_out_is_named(replay):
    snapshot = Program().snapshot()
    bumpy = Program("normalize(outward) => normalize(outward + sin(9.0 * outward))").snapshot()
    snapshot.frames[0].draws += bumpy.frames[0].draws
    snapshot.frames[0].unread = 2
    verdict = judge(snapshot, replay)
    assert verdict.word == "unchecked"
    assert "no dot product of a light and a normal" in verdict.unchecked[0]
    assert verdict.unchecked[1].startswith("2 of a frame's draws")


def test_a_count_past_the_end_of_a_whole_mesh_is_only_a_note(replay):
    snapshot = Program().snapshot()
    (draw,) = snapshot.frames[0].draws
    snapshot.frames[0].draws = [replace(draw, elements=replace(draw.elements, count=72))]
    verdict = judge(snapshot, replay)
    assert verdict.word == "right"
    assert "holds 36 vertices, and the draw uses 72" in verdict.notes[0]


def test_wrong_has_a_pixel_for_its_witness(replay):
    def picture(program):
        colours = replay.picture(program.snapshot().frames[0].draws, (120, 100))
        return np.rint(colours.clip(0, 1) * 255).astype(np.uint8)

    wrong, right = picture(Program(REVERSED)), picture(Program())
    snapshot = Program(REVERSED).snapshot()
    snapshot.frames[0].pixels = wrong
    verdict = judge(snapshot, replay)
    assert (verdict.put_right[..., :3] == right[..., :3]).all()
    x, y = map(int, verdict.causes[0].witness.replace(",", "").split()[1:3])
    for pixels in wrong, right:
        assert str(tuple(pixels[y, x, :3].tolist())) in verdict.causes[0].witness


@pytest.mark.parametrize("joint", ["\n", ""])
def test_a_shader_made_of_strings_with_comments_between_has_its_lines(joint):
    lines = ["uniform vec3 lamp;", "void main() {", "  vec3 toLamp = lamp - spot;", "}"]
    quoted = [f"'{line}{joint.encode('unicode_escape').decode()}' +" for line in lines]
    file = "\n".join(["const source =", *quoted[:2], "// one", "// two", *quoted[2:], "'';"])
    source = ShaderText.find(joint.join(lines), {"page.js": file})
    assert source.place(3 if joint else 1, "lamp - spot").line == 6


def test_a_sheet_whose_normals_point_away_from_both_eye_and_lamp(replay):
    snapshot = Program(angle=0).snapshot()
    (draw,) = snapshot.frames[0].draws
    away = {"facing": Attribute.of(-box()[:, 3:])}
    front = replace(draw.elements, first=24, count=6)
    sheet = replace(draw, elements=front, attributes=draw.attributes | away)
    snapshot.frames[0].draws = [sheet, replace(sheet, elements=replace(front, count=3))]
    assert answer(judge(snapshot, replay)) == "normals-data"


def test_a_varying_that_the_light_reads_and_nothing_writes(verdict_of):
    (cause,) = verdict_of("spot = (pose * vec4(corner, 1.0)).xyz; => ").causes
    assert "reads `spot`" in cause.text
    assert (cause.place.file, cause.place.text) == ("a.frag", "in vec3 spot;")


def test_faces_in_draws_of_their_own_hide_each_other_without_a_depth_test(replay):
    snapshot = Program().snapshot()
    (draw,) = snapshot.frames[0].draws
    faces = [replace(draw.elements, first=6 * face, count=6) for face in range(6)]
    snapshot.frames[0].draws = [replace(draw, elements=one, depth_test=False) for one in faces]
    assert answer(judge(snapshot, replay)) == "depth"


def test_a_light_may_be_brought_to_the_object(verdict_of):
    edits = "uniform vec3 lamp => uniform mat4 pose; uniform vec3 lamp && lamp - spot => (inverse(pose) * vec4(lamp, 1)).xyz - spot"
    assert verdict_of(BAKED, edits).word == verdict_of(BAKED, edits, turns=True).word == "right"


def test_a_rim_alone_is_no_light_that_falls(verdict_of):
    edits = "lamp - spot => viewer - spot", "max(cosine, 0.0) => 1.0 - max(cosine, 0.0)"
    assert verdict_of(*edits).word == "unchecked"


def test_an_outline_and_a_depth_pass_are_no_mistakes(replay):
    edits = (
        "uniform mat4 lens => uniform float edge; uniform mat4 lens"
        " && camera * pose * vec4(corner => camera * pose * vec4(corner + edge * facing"
        " && uniform vec3 lamp => uniform float edge; uniform vec3 lamp"
        " && vec3 n = => pixel = vec4(0); if (edge > 0.0) return; vec3 n ="
    )
    snapshot = Program(edits, uniforms=[("edge", [0])]).snapshot()
    (lit,) = snapshot.frames[0].draws
    outline = replace(lit.with_uniforms({"edge": np.array([0.1], "f4")}), culled="ccw")
    depth_pass = replace(lit, fragment=ShaderText(UNLIT))
    equal = replace(lit, depth_function=0x202, depth_writes=False)
    snapshot.frames[0].draws = [outline, depth_pass, equal]
    verdict = judge(snapshot, replay)
    assert verdict.word == "right", verdict.as_text()


def test_a_reflection_written_out_is_no_second_light(verdict_of):
    edits = "vec4(shade, 1.0) => vec4(shade + pow(max(dot(normalize(viewer - spot), normalize(2.0 * dot(n, toLamp) * n - toLamp)), 0.0), 2.0), 1.0)"
    for eye in (2, 2, 5), (-3, 1, 2), (3, -2, 1):
        verdict = verdict_of(edits, eye=eye)
        assert "lights: 1" in verdict.summary
        assert verdict.word == "right", verdict.as_text()


def test_a_position_on_the_left_of_its_matrices(verdict_of):
    edits = "lens * camera * pose * vec4(corner, 1.0) => vec4(corner, 1.0) * whole && mat4 lens, => mat4 whole,"
    (cause,) = verdict_of(edits).causes
    assert cause.kind == "matrix-transposed"
    assert "write `matrix * position`" in cause.help
    assert "gl_Position" in cause.place.text


def test_multiplied_terms_that_share_a_local_colour(verdict_of):
    edits = "vec3 shade = paint * (0.15 + 0.8 * glow) => vec3 red = vec3(1, 0.2, 0.2);\n    vec3 shade = (0.15 * red) * (glow * red)"
    (cause,) = verdict_of(edits).causes
    assert "write `(0.15 * red) + (glow * red)`" in cause.help


def test_one_vertex_too_many_is_no_overrun(replay):
    snapshot = Program().snapshot()
    (draw,) = snapshot.frames[0].draws
    snapshot.frames[0].draws = [replace(draw, elements=replace(draw.elements, count=37))]
    verdict = judge(snapshot, replay)
    assert (verdict.word, verdict.notes) == ("right", [])


def test_a_vector_that_is_normalised_only_at_the_vertices(verdict_of):
    edits = (
        "(pose * vec4(corner, 1.0)).xyz => normalize(lamp - (pose * vec4(corner, 1.0)).xyz)",
        "uniform mat4 lens => uniform vec3 lamp; uniform mat4 lens",
        "normalize(lamp - spot) => spot",
    )
    (cause,) = verdict_of(*edits, lamp=(0.6, 0.6, 1.3)).causes
    assert "interpolation shortens `toLamp`" in cause.text
    assert "float cosine" in cause.place.text
    assert verdict_of(*edits, lamp=(30, 30, 20)).word == "right"


def test_normals_read_from_the_positions_buffer_with_another_stride(replay):
    snapshot = Program().snapshot()
    (draw,) = snapshot.frames[0].draws
    corners = Attribute.of(np.column_stack([box()[:, :3], np.ones(36)]))
    mesh = {"corner": corners, "facing": replace(corners, size=3, stride=0)}
    snapshot.frames[0].draws = [draw.with_attributes(mesh)]
    (cause,) = judge(snapshot, replay).causes
    assert cause.text == "`facing` is read partly from the numbers of `corner`"


def test_a_count_of_numbers_past_the_end_of_a_sheet_is_only_a_note(replay):
    snapshot = Program(angle=0).snapshot()
    (draw,) = snapshot.frames[0].draws
    front = box()[24:30]
    sheet = draw.with_attributes(
        {"corner": Attribute.of(front[:, :3]), "facing": Attribute.of(front[:, 3:])}
    )
    snapshot.frames[0].draws = [replace(sheet, elements=replace(draw.elements, count=18))]
    verdict = judge(snapshot, replay)
    assert verdict.word == "right"
    assert "holds 6 vertices, and the draw uses 18" in verdict.notes[0]
