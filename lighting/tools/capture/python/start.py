"""The first code in a script's process. That may be any Python, with no `lighting` installed."""

import importlib.util
import sys
from pathlib import Path

if __name__ == "__main__":
    if sys.version_info < (3, 10):  # noqa: UP036
        sys.exit("a script must run in Python 3.10 or newer")
    # By its file: the folder around our package may hold another numpy than this Python's own.
    if sys.path and Path(sys.path[0]).resolve() == Path(__file__).resolve().parent:
        del sys.path[0]
    spec = importlib.util.spec_from_file_location(
        "lighting", Path(__file__).parents[3] / "__init__.py"
    )
    assert spec
    sys.modules["lighting"] = importlib.util.module_from_spec(spec)
    # PyOpenGL needs no accelerator, and one built for another numpy raises as it is imported.
    sys.modules["OpenGL_accelerate"] = None  # type: ignore[assignment]
    child = importlib.import_module("lighting.tools.capture.python.child")
    del sys.modules["OpenGL_accelerate"]
    child.Child(Path(sys.argv[1])).run()
