// Returns a function that draws one frame, with the first article's calls.
function directionalScene(gl) {
  const program = makeProgram(gl, "directional");
  const buffer = upload(gl, gl.ARRAY_BUFFER, new Float32Array(DIRECTIONAL_VERTICES));
  const { width, height } = gl.canvas;
  const projection = M.perspective(90, width / height, 0.1, 1000), camera = M.lookAtOrigin([0, 0, 1]);
  const at = name => gl.getUniformLocation(program, name);
  gl.enable(gl.DEPTH_TEST);

  return milliseconds => {
    gl.viewport(0, 0, width, height);
    gl.clearColor(0.2, 0.2, 0.2, 1);
    gl.clear(gl.COLOR_BUFFER_BIT);
    gl.useProgram(program);
    gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
    for (const [name, offset] of [["position", 0], ["normal", 12]]) {
      const location = gl.getAttribLocation(program, name);
      gl.enableVertexAttribArray(location);
      gl.vertexAttribPointer(location, 3, gl.FLOAT, false, 24, offset);
    }
    const angle = (Math.sin(milliseconds / 1000) + 1) * Math.PI;
    const model = M.times(M.translation(0, 0, -0.5), M.rotation(angle, [1, 1, 1]));
    gl.uniform1f(at("elapsedTime"), milliseconds);
    gl.uniformMatrix4fv(at("projectionMatrix"), false, projection);
    gl.uniformMatrix4fv(at("cameraMatrix"), false, camera);
    gl.uniform3fv(at("lightDirection"), [0, -1, 0]);
    gl.uniformMatrix4fv(at("modelMatrix"), false, model);
    gl.uniformMatrix4fv(at("normalMatrix"), false, M.transpose(M.inverse(model)));
    gl.drawArrays(gl.TRIANGLES, 0, 36);
  };
}
