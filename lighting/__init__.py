"""Two WebGL lighting tutorials in PyOpenGL, call for call and pixel for pixel."""
