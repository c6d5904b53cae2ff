// The sum from point.vert, done for every fragment.
precision highp float;

uniform vec3 u_LightPosition;  // world space
uniform vec4 u_LightColor;
uniform vec4 u_AmbientColor;

varying vec3 v_Position;  // world space
varying vec3 v_Normal;    // world space
varying vec4 v_Color;

void main() {
    // A blend of unit vectors is shorter than 1.
    vec3 worldNormal = normalize(v_Normal);
    vec3 worldToLight = normalize(u_LightPosition - v_Position);

    float cosine = dot(worldNormal, worldToLight);
    vec4 diffuse = vec4(u_LightColor.rgb * cosine, 1.0);
    gl_FragColor = v_Color * (diffuse + u_AmbientColor);
}
