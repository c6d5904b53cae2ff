"""The ways to install, and the shape of the source."""

import ast
import re
import shutil
import site
import subprocess
import sys
import venv
from graphlib import TopologicalSorter
from importlib.util import resolve_name

import pytest
from packaging.requirements import Requirement

from tests.support import ROOT, chromium_page, headless_environment, need


def run(*command, cwd):
    result = subprocess.run(
        command, cwd=cwd, env=headless_environment(), capture_output=True, text=True
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture
def clone(tmp_path):
    """A repository with the files as they are now, committed or not."""
    need("git", "git")
    folder = tmp_path / "my clone"
    skipped = shutil.ignore_patterns(
        ".*", "out", "build", "dist", "*.egg-info", "__pycache__", "*venv*"
    )
    shutil.copytree(ROOT, folder, ignore=skipped)
    for step in (
        "init",
        "add .",
        "-c user.name=test -c user.email= commit --no-gpg-sign -m test",
    ):
        run("git", *step.split(), cwd=folder)
    return folder


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installed_it_runs_from_any_folder(gl_context, clone, tmp_path, source):
    target = f"git+{clone.as_uri()}"
    if source == "wheel":  # by way of an sdist
        run(sys.executable, "-m", "build", "--outdir", tmp_path, cwd=clone)
        (target,) = tmp_path.glob("*.whl")
    venv.create(tmp_path / "env", with_pip=True)
    run(tmp_path / "env/bin/pip", "install", "--no-deps", target, cwd=tmp_path)
    shutil.rmtree(clone)
    # Borrow the dependencies. A folder named in a .pth file brings no editable install with it.
    (packages,) = tmp_path.glob("env/lib/*/site-packages")
    (packages / "borrowed.pth").write_text("\n".join(site.getsitepackages()))

    for command in "compare", "copy point mine", "check mine", "render mine -o a.png":
        run(tmp_path / "env/bin/lighting", *command.split(), cwd=tmp_path)
    run(tmp_path / "env/bin/lighting", "check", "mine", "point", "--lang", "zh", cwd=tmp_path)
    with chromium_page() as page:
        page.goto((tmp_path / "out/check/report.html").as_uri())
        assert page.inner_text("#verdict").startswith("正确 2 份")
        assert page.locator(".list img").first.bounding_box()["width"] == 96  # so it has its style
    assert (packages / "lighting/tools/capture/browser/page_clock.js").is_file()
    assert not {"shaders", "tests"} & {path.name for path in packages.iterdir()}


def test_make_run_in_a_fresh_clone(gl_context, clone):
    need("make", "make")
    (clone / ".venv").mkdir()
    (clone / ".venv/pyvenv.cfg").touch()  # as an earlier try with an old Python leaves it
    command = ("make", f"PYTHON=false {sys.executable}", "ARGS=--size 40x40")
    assert "Installing" in run(*command, "run-point", cwd=clone)
    assert "Installing" not in run(*command, "run-directional", cwd=clone)
    assert sorted(path.name for path in (clone / "out").iterdir()) == [
        "directional.gif",
        "point.gif",
    ]
    # No extra is installed here.
    assert "match" in run("make", "compare", cwd=clone)
    for command in "copy point mine", "check mine point", "probe mine 150 150", "trace mine":
        run(".venv/bin/lighting", *command.split(), cwd=clone)


def test_make_says_which_python_it_needs_before_it_builds_anything(clone, tmp_path):
    need("make", "make")
    stand_ins = {"too-old": "exit 1", "no-venv": 'case "$2" in *ensurepip*) exit 1;; esac'}
    for (name, script), said in zip(
        stand_ins.items(), ("3.15 or newer", "apt install"), strict=True
    ):
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)
        command = ["make", "compare", f"PYTHON={tmp_path / name}"]
        result = subprocess.run(
            command, cwd=clone, env=headless_environment(), capture_output=True, text=True
        )
        assert (result.returncode, said in result.stderr) == (2, True)
        assert not (clone / ".venv").exists()


@pytest.mark.parametrize(
    ("system", "machine", "has_wheel"),
    [
        ("win32", "AMD64", True),
        ("win32", "ARM64", False),
        ("darwin", "arm64", True),
        ("darwin", "x86_64", False),
        ("linux", "x86_64", True),
        ("linux", "aarch64", True),
        ("linux", "armv7l", False),
    ],
)
def test_slimgui_is_asked_for_only_where_it_has_a_wheel(system, machine, has_wheel):
    (line,) = re.findall(r"^ +(slimgui.*)", (ROOT / "setup.cfg").read_text(), re.MULTILINE)
    assert (
        Requirement(line).marker.evaluate({"sys_platform": system, "platform_machine": machine})
        == has_wheel
    )


ORDER = (
    "gl host lessons shell messages errors vectors files watch "
    "gpu glsl capture check lab compare report ui cli __main__"
)
LAYERS = {name: number for number, name in enumerate(ORDER.split())}


def imports():
    """Each module of the package, with those of ours that it imports anywhere."""
    trees = {
        ".".join(path.relative_to(ROOT).with_suffix("").parts): ast.parse(path.read_bytes())
        for path in (ROOT / "lighting").rglob("*.py")
    }
    graph = {module: set() for module in trees}
    for module, tree in trees.items():
        for node in ast.walk(tree):
            if isinstance(node, ast.ImportFrom):
                base = resolve_name(
                    "." * node.level + (node.module or ""), module.rpartition(".")[0]
                )
                graph[module] |= {base, *(f"{base}.{one.name}" for one in node.names)} & set(trees)
    return graph


def test_imports_run_one_way():
    def layer(module):
        return LAYERS[module.replace("lighting.tools.", "lighting.").split(".")[1]]

    for module, imported in imports().items():
        for other in imported:
            assert layer(other) <= layer(module), f"{module} imports {other}"


def test_imports_make_no_circle():
    assert list(TopologicalSorter(imports()).static_order())
