// The sum from point.vert, done for every fragment.
precision highp float;

uniform vec3 u_LightPosition;  // world space
uniform vec4 u_LightColor;
uniform vec4 u_AmbientColor;

varying vec3 v_Position;  // world space
varying vec3 v_Normal;    // world space
varying vec4 v_Color;

void main() {  // beside each value is the previous article's name for it
    // A blend of unit vectors is shorter than 1.
    vec3 worldNormal = normalize(v_Normal);  // normal
    vec3 worldToLight = normalize(u_LightPosition - v_Position);  // lightDirection

    float cosine = dot(worldNormal, worldToLight);  // dotProduct
    vec4 ambientTerm = v_Color * u_AmbientColor;  // ambient
    vec3 diffuseTerm = u_LightColor.rgb * v_Color.rgb * cosine;  // colorRes
    gl_FragColor = vec4(diffuseTerm, v_Color.a) + ambientTerm;
}
