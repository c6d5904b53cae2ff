"""What the browser did. A lesson needs scene.py, loop.py and window.py; the rest is the tools'."""
