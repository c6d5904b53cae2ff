"""What the browser did for the JS: canvas, window, animation loop, files."""
