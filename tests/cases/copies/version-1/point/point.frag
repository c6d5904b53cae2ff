// The vertex shader did the lighting, and GL has blended the triangle's three colours.
precision mediump float;

varying vec4 v_Color;

void main() {
    gl_FragColor = v_Color;
}
