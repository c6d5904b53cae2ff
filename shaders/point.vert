// Lights each vertex where it stands now, with its normal as it points now.

uniform mat4 u_ModelMatrix;    // object space to world space
uniform mat4 u_NormalMatrix;   // the same, for normals
uniform mat4 u_MvpMatrix;      // world space to clip space: no model in it, despite the name
uniform vec3 u_LightPosition;  // world space
uniform vec4 u_LightColor;
uniform vec4 u_AmbientColor;

attribute vec4 a_Position;  // object space
attribute vec3 a_Normal;    // object space
attribute vec4 a_Color;

varying vec4 v_Color;

void main() {  // beside each value is the article's name for it
    gl_Position = u_MvpMatrix * u_ModelMatrix * a_Position;

    vec3 worldNormal = normalize((u_NormalMatrix * vec4(a_Normal, 1.0)).xyz);  // normal
    vec3 worldToLight = normalize(u_LightPosition - (u_ModelMatrix * a_Position).xyz);  // lightDirection

    // Not clamped, as in the article: a face turned away takes light off the ambient term.
    float cosine = dot(worldNormal, worldToLight);  // dotProduct
    vec4 ambientTerm = a_Color * u_AmbientColor;  // ambient
    vec3 diffuseTerm = u_LightColor.rgb * a_Color.rgb * cosine;  // colorRes
    v_Color = vec4(diffuseTerm, a_Color.a) + ambientTerm;
}
