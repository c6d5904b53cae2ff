// One canvas of a page: WebGL 1, one buffer, indices, and a bulb per fragment. It needs m.js.
const gl = document.body.appendChild(document.createElement("canvas")).getContext("webgl");
const sources = [`
attribute vec4 corner;
attribute vec3 up;
attribute vec3 tint;
uniform mat4 lens, eye, pose, forNormals;
varying vec3 vUp, vAt, vTint;
void main() {
  gl_Position = lens * eye * pose * corner;
  vAt = (pose * corner).xyz;
  vUp = (forNormals * vec4(up, 1.0)).xyz;
  vTint = tint;
}`, `
precision mediump float;
uniform vec3 lamp;
uniform float glow;
varying vec3 vUp, vAt, vTint;
void main() {
  vec3 n = normalize(vUp);
  vec3 toLamp = normalize(lamp - vAt);
  float c = max(dot(n, toLamp), 0.0);
  gl_FragColor = vec4(vTint * (glow + c), 1.0);
}`];
const program = gl.createProgram();
[gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].forEach((kind, i) => {
  const shader = gl.createShader(kind);
  gl.shaderSource(shader, sources[i]);
  gl.compileShader(shader);
  gl.attachShader(program, shader);
});
gl.linkProgram(program);
const at = name => gl.getUniformLocation(program, name);
gl.useProgram(program);
gl.uniform3f(at("lamp"), -2, 2, 1);
gl.uniform1f(at("glow"), 0.2);

const rows = [], indices = [];
for (let face = 0; face < 6; face++) {
  const axis = k => [0, 1, 2].map(i => (i === (face + k) % 3) * (face < 3 ? 1 : -1));
  const [n, u, v] = [0, 1, 2].map(axis);
  for (const [a, b] of [[-1, -1], [1, -1], [1, 1], [-1, 1]]) {
    rows.push(...n.map((x, i) => (x + a * u[i] + b * v[i]) / 2), ...n, 0.9, 0.5, 0.1);
  }
  indices.push(...[0, 1, 2, 0, 2, 3].map(i => 4 * face + i));
}
gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(rows), gl.STATIC_DRAW);
gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, new Uint16Array(indices), gl.STATIC_DRAW);
for (const [name, offset] of [["corner", 0], ["up", 12], ["tint", 24]]) {
  gl.vertexAttribPointer(gl.getAttribLocation(program, name), 3, gl.FLOAT, false, 36, offset);
  gl.enableVertexAttribArray(gl.getAttribLocation(program, name));
}
gl.enable(gl.DEPTH_TEST);

function draw(now) {
  const pose = M.times(M.translation(0, 0.3, 0.2), M.rotation(now / 900, [0.3, 1, 0]));
  gl.uniformMatrix4fv(at("lens"), false, M.perspective(50, 2, 0.1, 30));
  gl.uniformMatrix4fv(at("eye"), false, M.lookAtOrigin([1, 1, 3]));
  gl.uniformMatrix4fv(at("pose"), false, pose);
  gl.uniformMatrix4fv(at("forNormals"), false, M.transpose(M.inverse(pose)));
  gl.clear(gl.COLOR_BUFFER_BIT);
  gl.drawElements(gl.TRIANGLES, 36, gl.UNSIGNED_SHORT, 0);
  requestAnimationFrame(draw);
}
requestAnimationFrame(draw);
