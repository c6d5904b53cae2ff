"""Writes wedge.py with edits, and watches it."""

from pathlib import Path

from lighting.tools.capture.python.script import watching_script

WEDGE = Path(__file__).with_name("wedge.py").read_text()
DRAW = "glDrawArrays(GL_TRIANGLES, 0, 6)"
CORE = """
glfw.window_hint(glfw.CONTEXT_VERSION_MAJOR, 3)
glfw.window_hint(glfw.CONTEXT_VERSION_MINOR, 3)
glfw.window_hint(glfw.OPENGL_PROFILE, glfw.OPENGL_CORE_PROFILE)
"""
IN_PYGAME = {
    "import glfw": "import pygame",
    "glfw.init()": "pygame.init()\nclock = pygame.time.Clock()",
    'window = glfw.create_window(64, 48, "wedge", None, None)': "",
    "glfw.make_context_current(window)": (
        "pygame.display.set_mode((64, 48), pygame.OPENGL | pygame.DOUBLEBUF)"
    ),
    "not glfw.window_should_close(window)": "not pygame.event.get(pygame.QUIT)",
    "glfw.get_time()": "pygame.time.get_ticks() / 1000",
    "glfw.swap_buffers(window)": "pygame.display.flip()",
    "glfw.poll_events()": "clock.tick(60)",
}


def write(path, edits):
    text = WEDGE
    for old, new in edits.items():
        assert old in text, old
        text = text.replace(old, new)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def watch(path, seconds=60, python=None, args=()):
    with watching_script(path, seconds, python and str(python), args) as wait:
        return wait()


def first_frame(snapshot):
    assert (snapshot.gave_up, snapshot.failure) == ("", None)
    return snapshot.frames[0]


def shows_the_wedge(snapshot):
    """Its right face is turned to the light, on a blue background."""
    pixels = first_frame(snapshot).pixels
    assert pixels.shape == (48, 64, 4)
    assert pixels[0, 0].tolist() == [0, 0, 255, 255]
    assert abs(pixels[24, 36, :3] - 0.9 * 255).max() < 1
    return True
