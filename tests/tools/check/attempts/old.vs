#version 120
attribute vec3 point;
attribute vec3 facing;
uniform mat4 mvp, world;
uniform mat3 nm;
uniform vec3 bulb, ambient;
varying vec3 shade;
void main() {
    gl_Position = mvp * vec4(point, 1);
    vec3 N = normalize(nm * facing);
    vec3 L = normalize(bulb - vec3(world * vec4(point, 1)));
    shade = vec3(1, 0.6, 0.2) * (ambient + max(dot(L, N), 0));
}
