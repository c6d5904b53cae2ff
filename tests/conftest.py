import fcntl
import os
import shutil
import signal
import subprocess
import sys
from contextlib import ExitStack, closing
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, settings

from tests.support import LIGHTING, build_site, headless_environment, need, x_server

os.environ["PYOPENGL_ERROR_DEBUG_OUTPUT"] = "0"  # so that a bad call raises at once
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # idle threads spin
os.environ["LANGUAGE"] = "en"  # whatever the language of this machine
# A background shell ignores Ctrl-C, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    phases=[Phase.explicit, Phase.generate],  # shrinking a picture takes minutes
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
OLD_PYTHONS = ["python3.10", "python3.11", "python3.12"]  # numpy 1.26 has no later wheels
LEARNERS_PACKAGES = ["PyOpenGL==3.1.*", "numpy==1.26.*", "glfw", "pyglm", "pygame"]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"CI allows no skips: {report.longrepr[2]}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    """Without libGL, a test file cannot even be imported."""
    from OpenGL.platform import PLATFORM

    report = yield
    if report.failed and not PLATFORM.GL and not os.environ.get("CI"):
        reason = "needs OpenGL: sudo apt install libgl1 libegl1 libgl1-mesa-dri"
        report.outcome, report.longrepr = "skipped", (str(collector.path), 0, reason)
    return report


@pytest.fixture(scope="session")
def gl_context():
    from lighting.tools.errors import NoOpenGLError

    with ExitStack() as stack:
        try:
            from lighting.tools.gpu.offscreen import offscreen_context

            stack.enter_context(offscreen_context())
        except NoOpenGLError as error:
            pytest.skip(str(error))
        yield


@pytest.fixture
def gl(gl_context):
    """Real OpenGL, with no error left over afterwards."""
    from OpenGL import GL

    yield GL
    assert GL.glGetError() == 0


@pytest.fixture
def replay(gl):
    from lighting.tools.capture.replay import Replay

    with closing(Replay()) as replay:
        yield replay


@pytest.fixture
def picture(gl):
    """picture(lesson, **settings): the RGB of one frame, drawn in this process."""
    from lighting.tools.lab.settings import Settings
    from lighting.tools.lab.stage import Stage

    def draw(lesson, **options):
        with closing(Stage(Settings(lesson, **options))) as stage:
            return stage.picture(stage.settings.seconds)[..., :3].astype(int)

    return draw


@pytest.fixture
def lighting(tmp_path, gl_context):
    """lighting("render point -o", path): the real command, in an empty folder with no display."""

    def run(text, *more, env=None, **options):
        return subprocess.run(
            [*LIGHTING, *text.split(), *map(str, more)],
            cwd=tmp_path,
            env=headless_environment(**env or {}),
            **{
                "stdout": subprocess.PIPE,
                "stderr": subprocess.PIPE,
                "encoding": "utf-8",
                "timeout": 120,
            }
            | options,
        )

    return run


@pytest.fixture
def shaders(tmp_path):
    from lighting.tools.cli.copies import copy_shaders

    copy_shaders(tmp_path / "mine")
    return tmp_path / "mine"


@pytest.fixture
def site(tmp_path):
    need("chromium", "chromium")
    return build_site(tmp_path / "site")


@pytest.fixture(scope="session")
def display():
    with x_server() as name:
        yield name


def old_python():
    for python in filter(shutil.which, OLD_PYTHONS):
        # A version manager leaves commands on the path that do not run.
        if subprocess.run([python, "-c", "import ensurepip"], capture_output=True).returncode == 0:
            return python
    pytest.skip(f"needs one of {', '.join(OLD_PYTHONS)}, with venv")


@pytest.fixture(scope="session")
def learners_python():
    """A Python with what most readers have, and no lighting. It is kept for later runs."""
    folder = Path(sys.prefix, "learners-venv")
    python, installed = folder / "bin/python", folder / " ".join(LEARNERS_PACKAGES)
    with open(f"{folder}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # each pytest worker has a session of its own
        if not installed.exists():
            subprocess.run([old_python(), "-m", "venv", "--clear", folder], check=True)
            pip = [python, "-m", "pip", "install", "--quiet"]
            subprocess.run([*pip, *LEARNERS_PACKAGES], check=True)
            installed.touch()
    return python
