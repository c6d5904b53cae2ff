// Places each vertex on the screen. The lighting happens in directional.frag.

uniform mat4 modelMatrix;       // object space to world space
uniform mat4 cameraMatrix;      // world space to eye space
uniform mat4 projectionMatrix;  // eye space to clip space
uniform float elapsedTime;      // set every frame and never read, as in the article

attribute vec4 position;  // object space; three numbers arrive, and GL adds w = 1
attribute vec3 normal;    // object space

varying vec3 fragNormal;  // still in object space

void main() {
    fragNormal = normal;
    gl_Position = projectionMatrix * cameraMatrix * modelMatrix * position;
}
