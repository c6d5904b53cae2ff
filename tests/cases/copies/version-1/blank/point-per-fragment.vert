// Hands the position and the normal on, so that each fragment can do its own sum.

uniform mat4 u_ModelMatrix;   // object space to world space
uniform mat4 u_NormalMatrix;  // the same, for normals
uniform mat4 u_MvpMatrix;     // world space to clip space

attribute vec4 a_Position;  // object space
attribute vec3 a_Normal;    // object space
attribute vec4 a_Color;

varying vec3 v_Position;  // world space
varying vec3 v_Normal;    // world space
varying vec4 v_Color;

void main() {
    gl_Position = u_MvpMatrix * u_ModelMatrix * a_Position;
    v_Position = (u_ModelMatrix * a_Position).xyz;
    v_Normal = normalize((u_NormalMatrix * vec4(a_Normal, 1.0)).xyz);
    v_Color = a_Color;
}
