// Sets the second article's state once, and returns what its loop and its controls call.
export function pointScene(gl, lesson) {
  const program = makeProgram(gl, lesson);
  gl.useProgram(program);
  const at = Object.fromEntries(
    ["MvpMatrix", ...(lesson === "point-stale" ? [] : ["ModelMatrix", "NormalMatrix"]), "LightColor", "LightPosition", "AmbientColor"]
      .map(name => [name, gl.getUniformLocation(program, `u_${name}`)]));
  const { width, height } = gl.canvas;
  const camera = M.times(M.perspective(60, width / height, 1, 100), M.lookAtOrigin([1.3, 1.3, 1.3]));
  let model = M.translation(0, 0, 0);
  gl.uniformMatrix4fv(at.MvpMatrix, false, camera);
  gl.uniform4f(at.LightColor, 1, 1, 1, 1);
  gl.uniform3f(at.LightPosition, 1, 1.1, 1.2);
  gl.uniform4f(at.AmbientColor, 0.36, 0.36, 0.36, 1);
  upload(gl, gl.ELEMENT_ARRAY_BUFFER, new Uint8Array(POINT_INDICES));
  gl.enable(gl.DEPTH_TEST);
  for (const [name, size, offset] of [["a_Position", 3, 0], ["a_Color", 4, 12], ["a_Normal", 3, 28]]) {
    upload(gl, gl.ARRAY_BUFFER, new Float32Array(POINT_VERTICES));
    const location = gl.getAttribLocation(program, name);
    gl.vertexAttribPointer(location, size, gl.FLOAT, false, 40, offset);
    gl.enableVertexAttribArray(location);
  }

  function draw() {
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.drawElements(gl.TRIANGLES, 36, gl.UNSIGNED_BYTE, 0);
  }
  function turn(degrees) {
    model = M.times(model, M.rotation(degrees * Math.PI / 180, [0, 1, 0]));
    if (lesson === "point-stale") {
      gl.uniformMatrix4fv(at.MvpMatrix, false, M.times(camera, model));
    } else {
      gl.uniformMatrix4fv(at.ModelMatrix, false, model);
      gl.uniformMatrix4fv(at.NormalMatrix, false, M.transpose(M.inverse(model)));
    }
    draw();
  }
  return {
    turn,
    setAmbient(level) { gl.uniform4f(at.AmbientColor, level, level, level, 1); draw(); },
    moveBulb() { gl.uniform3f(at.LightPosition, 1.6, 1, 1.5); draw(); },
  };
}
