// A surface is as bright as the cosine between its normal and the way to the light.
precision highp float;

uniform vec3 lightDirection;  // world space: the way that the light travels
uniform mat4 normalMatrix;    // takes normals from object space to world space

varying vec3 fragNormal;  // object space

void main() {
    // The normal points out of the surface, so the light's vector must too.
    vec3 worldToLight = normalize(-lightDirection);
    vec3 worldNormal = normalize(vec3(normalMatrix * vec4(fragNormal, 1.0)));

    float cosine = dot(worldToLight, worldNormal);
    cosine = clamp(cosine, 0.0, 1.0);
    vec3 diffuseLight = vec3(cosine);

    vec3 ambientLight = vec3(0.3);

    vec4 allLight = vec4(ambientLight + diffuseLight, 1.0);
    vec4 red = vec4(1.0, 0.0, 0.0, 1.0);

    gl_FragColor = allLight * red;
}
