import re
import struct
from itertools import permutations

import numpy as np
import pytest
import trimesh

from lighting.tools.errors import LightingError
from lighting.tools.lab.meshes.model_file import load_model
from tests.support import ROOT, assert_refused

CASES = ROOT / "tests/cases/models"
BOX = trimesh.creation.box()
CLEAN = {
    "obj": BOX.export(file_type="obj", include_normals=False, header=None).encode().strip() + b"\n",
    "stl": BOX.export(file_type="stl"),
    "ascii.stl": BOX.export(file_type="stl_ascii").encode(),
    "ply": trimesh.exchange.ply.export_ply(BOX, vertex_normal=False),
    "ascii.ply": trimesh.exchange.ply.export_ply(BOX, "ascii", vertex_normal=False),
    "glb": BOX.export(file_type="glb", include_normals=False),
}
TEXT = ("obj", "ascii.stl", "ascii.ply")
QUADS = b"".join(b"v %d %d %d\n" % (x, y, z) for x in (0, 7) for y in (0, 7) for z in (0, 7))
QUADS += b"f 1 2 4 3\nf 5 7 8 6\nf 1 5 6 2\nf 3 4 8 7\nf 1 3 7 5\nf 2 6 8 4\n"


def relative_obj():
    """Each face as an object of its own, with indices that count back."""
    parts = (
        b"o part\nv %f %f %f\nv %f %f %f\nv %f %f %f\nf -3 -2 -1\n" % tuple(t.ravel())
        for t in BOX.triangles
    )
    return b"".join(parts)


def ascii_ply(obj):
    rows = {kind: re.findall(kind + rb" (.*)", obj) for kind in (b"v", b"f")}
    header = b"ply\nformat ascii 1.0\nelement vertex %d\n" % len(rows[b"v"])
    header += b"property float x\nproperty float y\nproperty float z\nelement face %d\n" % len(
        rows[b"f"]
    )
    faces = [[int(n) - 1 for n in face.split()] for face in rows[b"f"]]
    lines = rows[b"v"] + [b" ".join(b"%d" % n for n in (len(face), *face)) for face in faces]
    return (
        header + b"property list uchar int vertex_indices\nend_header\n" + b"\n".join(lines) + b"\n"
    )


def glb_with(old, new):
    data, length = CLEAN["glb"], int.from_bytes(CLEAN["glb"][12:16], "little")
    assert old in data[20 : 20 + length]
    text = data[20 : 20 + length].replace(old, new)
    text += b" " * (-len(text) % 4)
    rest = struct.pack("<I", len(text)) + b"JSON" + text + data[20 + length :]
    return data[:8] + struct.pack("<I", 12 + len(rest)) + rest


def fans_glb():
    """Two fans of six triangles, one about each end of a diagonal."""
    fans = [[0, 1, 3, 2, 6, 4, 5, 1], [7, 1, 5, 4, 6, 2, 3, 1]]
    corners = [BOX.vertices[fan] for fan in fans]
    scene = trimesh.Scene([trimesh.PointCloud(points) for points in corners])
    return scene.export(file_type="glb").replace(b'"mode":0', b'"mode":6')


def strips_ply():
    """Two rows, of which one holds two strips."""
    header, vertices = ascii_ply(QUADS).split(b"\n4 ")[0].split(b"end_header")
    header = header.replace(b"face 6", b"tristrips 2").replace(b"uchar", b"int")
    rows = b"\n15 0 1 2 3 6 7 4 5 0 1 -1 1 5 3 7\n5 0 2 4 6 -1\n"
    return header + b"end_header" + vertices + rows


def placed_glb():
    """Two halves, one mirrored in its mesh and back again by its node."""
    scene, mirror = trimesh.Scene(), np.diag([-2.0, 1, 1, 1])
    scene.add_geometry(trimesh.Trimesh(BOX.vertices, BOX.faces[:6], process=False))
    half = trimesh.Trimesh(BOX.vertices, BOX.faces[6:], process=False)
    scene.add_geometry(half.apply_transform(np.linalg.inv(mirror)), transform=mirror)
    return scene.export(file_type="glb", include_normals=False)


SAME_CUBE = {
    **{f"clean.{kind}": data for kind, data in CLEAN.items()},
    **{f"bom.{kind}": b"\xef\xbb\xbf" + CLEAN[kind] for kind in TEXT},
    **{f"crlf.{kind}": CLEAN[kind].replace(b"\n", b"\r\n") for kind in TEXT},
    **{f"cr.{kind}": CLEAN[kind].replace(b"\n", b"\r") for kind in TEXT},
    **{f"utf16.{kind}": CLEAN[kind].decode().encode("utf-16") for kind in TEXT},
    **{f"tabs.{kind}": CLEAN[kind].replace(b" ", b"\t") for kind in TEXT},
    **{f"spaced.{kind}": CLEAN[kind].replace(b"\n", b" \n\n  ") for kind in TEXT},
    **{f"unended.{kind}": CLEAN[kind].rstrip() for kind in TEXT},
    "模 型.OBJ": "# 立方体\nmtllib 没有.mtl\n".encode("gbk")
    + CLEAN["obj"].replace(b"\n", b" # ok\n"),
    "quads.obj": QUADS,
    "gbk-backslash.obj": QUADS.replace(b"f 1 2 4 3", "g 誠\nf 1 2 4 3".encode("gbk")),
    "inside-out.obj": re.sub(rb"f (\d) (\d) (\d) (\d)", rb"f \4 \3 \2 \1", QUADS),
    "mixed-winding.obj": QUADS.replace(b"f 5 7 8 6", b"f 6 8 7 5").replace(
        b"f 3 4 8 7", b"f 7 8 4 3"
    ),
    "inside-out.stl": trimesh.Trimesh(BOX.vertices, BOX.faces[:, ::-1]).export(file_type="stl"),
    "quads.ply": ascii_ply(QUADS),
    "relative.obj": relative_obj(),
    "materials.obj": re.sub(rb"\nf (\d)", rb"\nusemtl m\1\nf \1", CLEAN["obj"]),
    "mixed.obj": QUADS.replace(b"f 1 2 4 3", b"vt 0 0\nvn -1 0 0\nf 1/1/1 2/1/1 4/1/1 3/1/1"),
    "coloured.obj": re.sub(rb"(v .*)", rb"\1 0.5 0.5 0.5", CLEAN["obj"]),
    "stray-vertex.obj": CLEAN["obj"] + b"v 900 900 900\n",
    "survey.obj": re.sub(rb"v (\d)", rb"v 500000000\1", QUADS),
    "zero-normals.obj": b"vn 0 0 0\n"
    + re.sub(rb"f (\d) (\d) (\d)", rb"f \1//1 \2//1 \3//1", CLEAN["obj"]),
    "solid-header.stl": "solid 零件".encode("gbk").ljust(80) + CLEAN["stl"][80:],
    "padded.stl": CLEAN["stl"] + b"\0\0",
    "named.stl": CLEAN["ascii.stl"].replace(b"solid", "solid vertex 零件".encode("gbk")).upper(),
    "commented.ply": CLEAN["ply"].replace(
        b"element vertex", "comment 扫描 element\nelement vertex".encode("gbk")
    ),
    "placed.glb": placed_glb(),
    "fans.glb": fans_glb(),
    "strips.ply": strips_ply(),
    "free-text.ply": CLEAN["ascii.ply"].replace(b"element vertex", b"By hand\nelement vertex"),
    "singular.ply": CLEAN["ply"].replace(b"vertex_indices", b"vertex_index"),
    "crlf-header.ply": CLEAN["ply"].replace(b"end_header\n", b"end_header\r\n"),
}


@pytest.mark.parametrize("name", SAME_CUBE)
def test_every_way_of_saving_a_cube_draws_the_cube(picture, tmp_path, name):
    (tmp_path / name).write_bytes(SAME_CUBE[name])
    ours = picture("point-per-fragment", seconds=1, shape=str(tmp_path / name))
    assert (abs(ours - picture("point-per-fragment", seconds=1)).max(axis=2) > 1).mean() < 0.0005


@pytest.mark.parametrize("kind", ["obj", "ply", "glb"])
def test_a_files_own_normals_hold_unless_others_are_asked_for(picture, tmp_path, kind):
    path = tmp_path / f"up.{kind}"
    mesh = trimesh.Trimesh(BOX.vertices, BOX.faces, vertex_normals=[(0, 1, 0)] * 8, process=False)
    mesh.export(path, **{"vertex_normal" if kind == "ply" else "include_normals": True})
    assert load_model(path).normals.tolist() == [[0, 1, 0]] * 8
    for normals in "flat", "smooth":
        ours = picture("point-per-fragment", shape=str(path), normals=normals)
        assert (
            abs(ours - picture("point-per-fragment", normals=normals)).max(axis=2) > 1
        ).mean() < 0.0005


def test_faces_with_normals_keep_them_beside_faces_without():
    mesh = load_model(CASES / "some-normals.obj")
    normals = {tuple(normal) for normal in mesh.normals.round(2).astype(float).round(2).tolist()}
    assert normals == {
        (0, 0.71, 0.71),
        (0.71, -0.71, 0),
        (0, 0.71, -0.71),
        (0, 0, -1),
        (-1, 0, 0),
        (0, -1, 0),
    }


def areas(mesh):
    """Each triangle's area, as a vector along the side that it faces."""
    first, second, third = mesh.positions[mesh.indices].reshape(-1, 3, 3).transpose(1, 0, 2)
    return np.cross(second - first, third - first) / 2


@pytest.mark.parametrize("kind", ["obj", "ply"])
@pytest.mark.parametrize("axes", list(permutations(range(3))))
def test_a_concave_face_covers_its_outline_and_keeps_its_side(tmp_path, kind, axes):
    outline = np.loadtxt(CASES / "concave.obj", usecols=(1, 2, 3), comments=("#", "f"))
    obj = b"".join(b"v %d %d %d\n" % tuple(row) for row in outline[:, axes])
    obj += b"f 1 2 3 4 5 6 7 8\n"
    (tmp_path / f"u.{kind}").write_bytes(obj if kind == "obj" else ascii_ply(obj))
    found = areas(load_model(tmp_path / f"u.{kind}"))
    side = np.cross(*np.eye(3)[:2, axes])
    assert [(found @ side).sum(), abs(found).sum()] == pytest.approx([7 / 9, 7 / 9])


def test_a_binary_ply_may_mix_triangles_and_quads():
    found = areas(load_model(CASES / "triangles-and-quads.ply"))
    assert np.linalg.norm(found, axis=1).sum() == pytest.approx(1 + 5**0.5)  # a pyramid


def test_too_many_triangles_are_refused(monkeypatch):
    monkeypatch.setattr("lighting.tools.lab.meshes.model_file.MAX_TRIANGLES", 5)
    with pytest.raises(LightingError, match="6 triangles is past the limit of 5"):
        load_model(CASES / "concave.obj")


def test_each_closed_part_points_outward_and_an_open_one_stays(tmp_path):
    inverted = trimesh.Trimesh(BOX.vertices + 3, BOX.faces[:, ::-1])
    bowl = trimesh.Trimesh(BOX.vertices - 3, BOX.faces[BOX.face_normals.min(axis=1) < 0][:, ::-1])
    trimesh.util.concatenate([BOX, inverted, bowl]).export(tmp_path / "a.stl")
    mesh = load_model(tmp_path / "a.stl")
    centres = np.repeat([0, 3 / 7, -3 / 7], [36, 36, 18])[:, None]
    sides = np.sign(((mesh.positions - centres) * mesh.normals).sum(axis=1))
    assert sides.tolist() == [1] * 72 + [-1] * 18


def test_an_stls_vertices_are_merged_before_smoothing(picture, tmp_path):
    (tmp_path / "a.stl").write_bytes(CLEAN["stl"])
    ours = picture("point-per-fragment", shape=str(tmp_path / "a.stl"), normals="smooth")
    assert (
        abs(ours - picture("point-per-fragment", normals="smooth")).max(axis=2) > 1
    ).mean() < 0.0005


@pytest.mark.parametrize("lesson", ["directional", "point"])
def test_more_than_65535_vertices(picture, tmp_path, lesson):
    trimesh.creation.icosphere(7, radius=40).export(tmp_path / "ball.ply")
    assert len(load_model(tmp_path / "ball.ply").vertices) > 65535
    ours = picture(lesson, shape=str(tmp_path / "ball.ply"))
    assert (abs(ours - picture(lesson, shape="sphere")).max(axis=2) > 8).mean() < 0.005


REFUSED = {
    **{f"empty.{kind}": (b"", "empty") for kind in CLEAN},
    **{f"junk.{kind}": (b"<html>Not found</html>" * 9, "no faces|not [A-Z]{3}") for kind in CLEAN},
    **{
        f"half.{kind}": (data[: len(data) * 3 // 4], "cut off")
        for kind, data in CLEAN.items()
        if kind != "obj"
    },
    "last-line.obj": (CLEAN["obj"][:-3], "cut off"),
    "last-line.ply": (CLEAN["ascii.ply"].rstrip()[:-2], "cut off"),
    "short-faces.obj": (b"v 0 0 0\nv 1 0 0\nf 1 2\n", "no faces"),
    "short-vertex.obj": (QUADS.replace(b"v 7 7 7", b"v 7 7"), "damaged"),
    "points.obj": (b"v 0 0 0\nv 1 0 0\nv 0 1 0\n", "no faces"),
    "points.ply": (trimesh.PointCloud(BOX.vertices).export(file_type="ply"), "no faces"),
    "flat.obj": (b"v 0 0 0\nv 1 1 1\nv 2 2 2\nf 1 2 3\n", "area"),
    "nan.obj": (QUADS.replace(b"v 7 7 7", b"v nan 7 7"), "not finite"),
    "inf.stl": (CLEAN["stl"][:96] + struct.pack("<f", np.inf) + CLEAN["stl"][100:], "not finite"),
    "beyond.obj": (QUADS + b"f 1 2 4 99\n", "damaged"),
    "zero-based.obj": (b"v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 0 1 2\nf 1 2 3\n", "from 1"),
    "beyond.ply": (ascii_ply(QUADS + b"f 1 2 99\n"), "damaged"),
    "overstated.ply": (CLEAN["ply"].replace(b"face 12", b"face 4000001"), "cut off"),
    "sparse.glb": (glb_with(b'"type":"VEC3"', b'"type":"VEC3","sparse":{}'), "sparse"),
    "model.gltf": (b"{}", ".glb"),
    "model.fbx": (b"FBX", "OBJ, STL, PLY or GLB"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_bad_file_is_refused_by_name(tmp_path, name):
    data, cause = REFUSED[name]
    (tmp_path / name).write_bytes(data)
    with pytest.raises(LightingError, match=f"{re.escape(name)}: .*({cause})"):
        load_model(tmp_path / name)


def test_without_the_extra_it_says_what_to_install(lighting, tmp_path):
    (tmp_path / "a.obj").write_bytes(QUADS)
    (tmp_path / "trimesh.py").write_text("raise ImportError")
    assert_refused(lighting("render point --shape a.obj -o a.png"), "[mesh]")
