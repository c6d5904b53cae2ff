"""The ways to install, and the shape of the source."""

import ast
import shutil
import site
import subprocess
import sys
import venv

import pytest

from tests.support import ROOT, headless_environment, need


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

    for command in "compare", "shaders mine", "render point --shaders mine -o a.png":
        run(tmp_path / "env/bin/lighting", *command.split(), cwd=tmp_path)
    assert (packages / "lighting/compare/capture.js").is_file()
    assert not {"shaders", "tests"} & {path.name for path in packages.iterdir()}


def test_make_run_in_a_fresh_clone(gl_context, clone):
    need("make", "make")
    command = ("make", f"PYTHON={sys.executable}", "ARGS=--size 40x40")
    assert "Installing" in run(*command, "run-point", cwd=clone)
    assert "Installing" not in run(*command, "run-directional", cwd=clone)
    assert sorted(path.name for path in (clone / "out").iterdir()) == [
        "directional.gif",
        "point.gif",
    ]


LAYERS = {
    "shell": 0,
    "errors": 1,
    "gl": 2,
    "host": 3,
    "lessons": 3,
    "lab": 4,
    "compare": 4,
    "arguments": 5,
    "commands": 5,
    "cli": 6,
    "__main__": 7,
}


def test_imports_run_one_way():
    for path in (ROOT / "lighting").rglob("*.py"):
        ours = path.relative_to(ROOT / "lighting").parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("lighting"):
                theirs = f"{node.module}.{node.names[0].name}".split(".")[1]
                assert theirs == ours or LAYERS[theirs] < LAYERS[ours], f"{path} imports {theirs}"
