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

void main() {
    vec4 worldPosition = u_ModelMatrix * a_Position;
    vec3 worldNormal = normalize((u_NormalMatrix * vec4(a_Normal, 1.0)).xyz);
    vec3 worldToLight = normalize(u_LightPosition - worldPosition.xyz);

    // Not clamped, as in the article: a face turned away takes light off the ambient term.
    float cosine = dot(worldNormal, worldToLight);
    vec4 diffuse = vec4(u_LightColor.rgb * cosine, 1.0);

    v_Color = a_Color * (diffuse + u_AmbientColor);
    gl_Position = u_MvpMatrix * worldPosition;
}
