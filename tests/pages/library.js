// Just enough matrix and shader code for the test pages. Matrices go column by column.
const range = n => [...Array(n).keys()];
const cross = ([a, b, c], [x, y, z]) => [b * z - c * y, c * x - a * z, a * y - b * x];
const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);
const unit = v => v.map(value => value / Math.hypot(...v));

const M = {
  translation: (x, y, z) => new Float32Array([1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1]),
  transpose: m => m.map((_, i) => m[(i % 4) * 4 + (i >> 2)]),
  times: (a, b) => a.map((_, i) => {
    const row = i % 4, column = i - row;
    return a[row] * b[column] + a[row + 4] * b[column + 1] + a[row + 8] * b[column + 2] + a[row + 12] * b[column + 3];
  }),
  rotation(angle, axis) {
    const [x, y, z] = unit(axis), c = Math.cos(angle), s = Math.sin(angle), t = 1 - c;
    return new Float32Array([
      t * x * x + c, t * x * y + s * z, t * x * z - s * y, 0,
      t * x * y - s * z, t * y * y + c, t * y * z + s * x, 0,
      t * x * z + s * y, t * y * z - s * x, t * z * z + c, 0, 0, 0, 0, 1,
    ]);
  },
  inverse(m) {  // of an affine matrix
    const [a, b, c, move] = range(4).map(i => [...m.slice(4 * i, 4 * i + 3)]);
    const rows = [cross(b, c), cross(c, a), cross(a, b)].map(row => row.map(v => v / dot(a, cross(b, c))));
    return M.transpose(new Float32Array([...rows.flatMap(row => [...row, -dot(row, move)]), 0, 0, 0, 1]));
  },
  perspective(degrees, aspect, near, far) {
    const f = 1 / Math.tan(degrees * Math.PI / 360), depth = near - far;
    return new Float32Array([f / aspect, 0, 0, 0, 0, f, 0, 0, 0, 0, (far + near) / depth, -1, 0, 0, 2 * far * near / depth, 0]);
  },
  lookAtOrigin(eye) {
    const back = unit(eye), right = unit(cross([0, 1, 0], back)), rows = [right, cross(back, right), back];
    return M.transpose(new Float32Array([...rows.flatMap(row => [...row, -dot(row, eye)]), 0, 0, 0, 1]));
  },
};

function makeProgram(gl, lesson) {
  const program = gl.createProgram();
  for (const [kind, suffix] of [[gl.VERTEX_SHADER, "vert"], [gl.FRAGMENT_SHADER, "frag"]]) {
    const shader = gl.createShader(kind);
    gl.shaderSource(shader, SHADERS[`${lesson}.${suffix}`]);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  return program;
}

function upload(gl, target, array) {
  const buffer = gl.createBuffer();
  gl.bindBuffer(target, buffer);
  gl.bufferData(target, array, gl.STATIC_DRAW);
  return buffer;
}
