// The deliberate mistake: the cube turns on screen, but is lit as if it never had.

uniform mat4 u_MvpMatrix;      // object space to clip space, rotation included
uniform vec3 u_LightPosition;  // world space
uniform vec4 u_LightColor;
uniform vec4 u_AmbientColor;

attribute vec4 a_Position;  // object space
attribute vec3 a_Normal;    // object space
attribute vec4 a_Color;

varying vec4 v_Color;

void main() {  // beside each value is the article's name for it
    gl_Position = u_MvpMatrix * a_Position;

    // Object space meets world space here. They agree only until the cube turns.
    vec3 staleNormal = normalize(a_Normal);  // normal
    vec3 staleToLight = normalize(u_LightPosition - a_Position.xyz);  // lightDirection

    float cosine = dot(staleNormal, staleToLight);  // dotProduct
    vec4 ambientTerm = a_Color * u_AmbientColor;  // ambient
    vec3 diffuseTerm = u_LightColor.rgb * a_Color.rgb * cosine;  // colorRes
    v_Color = vec4(diffuseTerm, a_Color.a) + ambientTerm;
}
