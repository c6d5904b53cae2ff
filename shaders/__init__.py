"""The lessons' shaders, in WebGL 1's dialect. Installed as `lighting.shaders`."""
