"""The helper layer: a few lines for each WebGL call that PyOpenGL spells differently."""
