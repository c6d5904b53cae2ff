// The deliberate mistake: the cube turns on screen, but is lit as if it never had.

uniform mat4 u_MvpMatrix;      // object space to clip space, rotation included
uniform vec3 u_LightPosition;  // world space
uniform vec4 u_LightColor;
uniform vec4 u_AmbientColor;

attribute vec4 a_Position;  // object space
attribute vec3 a_Normal;    // object space
attribute vec4 a_Color;

varying vec4 v_Color;

void main() {
    // Object space meets world space here. They agree only until the cube turns.
    vec3 staleToLight = normalize(u_LightPosition - a_Position.xyz);
    float cosine = dot(normalize(a_Normal), staleToLight);
    vec4 diffuse = vec4(u_LightColor.rgb * cosine, 1.0);

    v_Color = a_Color * (diffuse + u_AmbientColor);
    gl_Position = u_MvpMatrix * a_Position;
}
