"""One question for a Wayland compositor, because GLFW 3.4.0 crashes where the answer is no."""

import os
import socket
import struct
from pathlib import Path


def lacks_seat() -> bool:
    """Whether it offers no keyboard or pointer at all, as a headless one does."""
    path = Path(
        os.environ.get("XDG_RUNTIME_DIR", ""), os.environ.get("WAYLAND_DISPLAY", "wayland-0")
    )
    # Each message: the object, its length and opcode, and here the id for the reply.
    list_globals = struct.pack("3I", 1, 12 << 16 | 1, 2)
    say_when_done = struct.pack("3I", 1, 12 << 16 | 0, 3)
    done, replies = struct.pack("2I", 3, 12 << 16 | 0), b""
    try:
        with socket.socket(socket.AF_UNIX) as compositor:
            compositor.settimeout(2)
            compositor.connect(str(path))
            compositor.sendall(list_globals + say_when_done)
            while done not in replies and (more := compositor.recv(4096)):
                replies += more
    except OSError:
        return False  # GLFW will say what is wrong
    return b"wl_seat\0" not in replies
