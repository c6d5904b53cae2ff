// The sum from point.vert, done for every fragment.
precision highp float;

uniform vec3 u_LightPosition;  // world space
uniform vec4 u_LightColor;
uniform vec4 u_AmbientColor;

varying vec3 v_Position;  // world space
varying vec3 v_Normal;    // world space
varying vec4 v_Color;

void main() {
    // TODO: normalise `v_Normal` again.
    // TODO: find the way from `v_Position` to `u_LightPosition`, and normalise it.
    // TODO: take their dot product. The diffuse term is that, times `u_LightColor` and the colour.
    // TODO: add the ambient term, which is the colour times `u_AmbientColor`.

    gl_FragColor = v_Color;
}
