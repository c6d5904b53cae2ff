"""Edits to the attempts, by what `check` must say: kinds, "right" or "unchecked".

An edit is "old => new", and several are joined by " && ".
"""

CORE_GLM = {
    "right": [
        "",
        "glEnable(GL_DEPTH_TEST) => glEnable(GL_CULL_FACE)",
        "vec4(vNormal, 1.0) => vec4(vNormal, 0.0) && glm.transpose(glm.inverse(model)) => model",
        "lightDirection => sun && normalize(-sun) => normalize(sun)",
        "max(dot(n, l), 0.0) => clamp(-dot(n, -l), 0.0, 1.0)",
        "max(dot(n, l), 0.0) => dot(n, l) * 0.5 + 0.5 && 0.25 + d => d",
        "max(dot(n, l), 0.0) => dot(n, l) * 0.5 + 0.5",
        "0.25 + d => 0.25 * d",
        "vec4(paint * (0.25 + d), 1.0) => vec4(paint, 1.0) * (0.25 + d)",
        "vec4(paint * (0.25 + d), 1.0) => vec4(pow(paint * (0.1 + d), vec3(1.0 / 2.2)), 1.0)",
        "glm.radians(45) => 45",
        "glm.perspective(glm.radians(45), 4 / 3, 0.1, 50) => glm.ortho(-2, 2, -1.5, 1.5, 0.1, 9)",
        "glm.vec3(1, 2, 0.5)) => glm.vec3(1, 2, 0.5)) * glm.scale(glm.vec3(1.5, 0.6, 1))",
        "glm.translate(glm.vec3(0.3, 0, -0.4)) => glm.scale(glm.vec3(1.5, 0.6, 1))",
        "glm.vec3(1, 1.5, 3) => glm.vec3(3 * np.sin(glfw.get_time() / 3), 1, 3)",
        "-1, -2, 1.5) => np.sin(glfw.get_time()), -2, 1.5)",
        "-2, 1.5) => -2, -0.5) && glm.transpose(glm.inverse(model)) => glm.mat4()",
        "ctypes.c_void_p(12) => 12",
        "glDrawArrays(GL_TRIANGLES, 0, 36) => [glDrawArrays(GL_TRIANGLES, 6 * i, 6) for i in range(6)]",
        "2), *normal] => 2), *((normal + a * u + b * v) / 3**0.5)]",
        "normalize((normalMat * vec4(vNormal, 1.0)).xyz) => vNormal"
        " && normalize(-lightDirection) => normalize(-(transpose(normalMat) * vec4(lightDirection, 0)).xyz)",
        "glfw.poll_events() => t = glfw.get_time()\n        while glfw.get_time() < t + 0.02: pass",
        "glfw.get_time() => 0.7",
        "glfw.get_time() => 0.7 && glm.vec3(1, 1.5, 3) => glm.rotateY(glm.vec3(1, 1.5, 3), np.float32(time.time() % 6)) && import ctypes => import ctypes, time",
    ],
    "unchecked": [
        "proj * view * model * vec4(aPos, 1.0) => proj * view * model * vec4(aPos + sin(aPos * 3.0) / 9.0, 1.0)",
        "paint * (0.25 + d) => n * 0.5 + 0.5 && float d = max(dot(n, l), 0.0); => ",
        'print("hello") => input()',
        "import ctypes => import ctypes, no_such_package",
    ],
    "does-not-run": [
        'print("hello") => print(hello)',
        'print("hello") => print("hello"',
        "vNormal = aNormal; => vNormal = aNormal",
        "out vec3 vNormal => out vec2 vNormal && vNormal = aNormal => vNormal = aNormal.xy",
        'print("hello") => ctypes.string_at(0)',
    ],
    "call-refused": [
        "glUseProgram(program) => pass",
        "uniform mat4 normalMat => uniform mat3 normalMat && (normalMat * vec4(vNormal, 1.0)).xyz => normalMat * vNormal",
        'glUniform3f(glGetUniformLocation(program, "paint"), => glUniform4f(glGetUniformLocation(program, "paint"), 1,',
    ],
    "nothing-drawn": [
        "glDrawArrays(GL_TRIANGLES, 0, 36) => pass",
        "glBindVertexArray(glGenVertexArrays(1)) => pass",
        "glEnable(GL_DEPTH_TEST) => glEnable(GL_DEPTH_TEST); glViewport(0, 0, 0, 0)",
        "0.1, 50 => 0.1, 1",
        "glm.vec3(0), glm.vec3(0, 1, 0) => glm.vec3(2, 3, 6), glm.vec3(0, 1, 0)",
        "glfw.swap_buffers(window) => pass",
        "glfw.swap_buffers(window) => glClear(GL_COLOR_BUFFER_BIT); glfw.swap_buffers(window)",
    ],
    "attribute": [
        "c_void_p(12) => c_void_p(0)",
        "c_void_p(12) => c_void_p(3)",
        "GL_FALSE, 24 => GL_FALSE, 6",
        "24, ctypes.c_void_p(0) => 12, ctypes.c_void_p(0)",
        "24, ctypes.c_void_p(12) => 0, ctypes.c_void_p(12)",
        "Pointer(0, 3 => Pointer(0, 2",
        "Pointer(1, 3 => Pointer(1, 2",
        "Pointer(1, 3, GL_FLOAT => Pointer(1, 3, GL_INT",
        ", dtype=np.float32 => ",
        "data.nbytes => data.size",
        "glEnableVertexAttribArray(1) => pass",
        'glEnableVertexAttribArray(1) => glEnableVertexAttribArray(glGetAttribLocation(program, "aNormol"))',
    ],
    "indices": ["0, 36) => 0, 24)", "0, 36) => 0, 12)"],
    "uniform-unset": [
        '"normalMat" => "normalMatrix"',
        '"lightDirection") => "lightDirektion")',
        'glUniform3f(glGetUniformLocation(program, "paint"), 0.2, 0.7, 0.3) => pass',
        'send("model", model) => pass',
        "glm.transpose(glm.inverse(model)) => glm.mat4(0)",
    ],
    "depth": [
        "glEnable(GL_DEPTH_TEST) => pass",
        " | GL_DEPTH_BUFFER_BIT => ",
        "glEnable(GL_DEPTH_TEST) => glEnable(GL_DEPTH_TEST); glDepthFunc(GL_GREATER)",
        "glfw.init() => glfw.init(); glfw.window_hint(glfw.DEPTH_BITS, 0)",
        "0.1, 50 => 0, 50",
    ],
    "matrix-transposed": [
        "matrix.to_bytes() => np.array(matrix)",
        "glm.perspective(glm.radians(45), 4 / 3, 0.1, 50) => glm.transpose(glm.perspective(glm.radians(45), 4 / 3, 0.1, 50))",
        'send("model", model) => send("model", glm.transpose(model))',
    ],
    "matrix-order": [
        "proj * view * model => model * view * proj",
        "proj * view * model => proj * model * view",
        "proj * view * model => view * proj * model",
    ],
    "normals-data": ["2), *normal] => 2), *-normal]", "2), *normal] => 2), *u]"],
    "normals-stale": [
        "glm.transpose(glm.inverse(model)) => glm.mat4()",
        "(normalMat * vec4(vNormal, 1.0)).xyz => vNormal",
    ],
    "normal-matrix": [
        "glm.transpose(glm.inverse(model)) => glm.inverse(model)",
        "glm.transpose(glm.inverse(model)) => glm.transpose(model)",
        "glm.transpose(glm.inverse(model)) => model",
        "glm.translate(glm.vec3(0.3, 0, -0.4)) => glm.scale(glm.vec3(1.5, 0.6, 1)) && glm.transpose(glm.inverse(model)) => model",
    ],
    "light-reversed": ["-lightDirection => lightDirection", "dot(n, l) => -dot(n, l)"],
    "not-unit": [
        "normalize(-lightDirection) => -lightDirection",
        "normalize((normalMat * vec4(vNormal, 1.0)).xyz) => normalize(normalMat * vec4(vNormal, 1.0)).xyz",
    ],
    "clamp": ["max(dot(n, l), 0.0) => dot(n, l)", "max(dot(n, l), 0.0) => abs(dot(n, l))"],
    "terms": ["0.25 + d => 0.25"],
    "alpha": [
        "vec4(paint * (0.25 + d), 1.0) => vec4(paint, 1.0) * (0.25 + d)"
        " && glEnable(GL_DEPTH_TEST) => glEnable(GL_DEPTH_TEST); glEnable(GL_BLEND); glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA)"
    ],
    "unexplained": ["normalize(-lightDirection) => normalize(-mat3(normalMat) * lightDirection)"],
    "attribute depth": ["c_void_p(12) => c_void_p(0) && glEnable(GL_DEPTH_TEST) => pass"],
    "depth normals-stale clamp": [
        "glEnable(GL_DEPTH_TEST) => pass && glm.transpose(glm.inverse(model)) => glm.mat4()"
        " && max(dot(n, l), 0.0) => dot(n, l)"
    ],
    "normal-matrix light-reversed": [
        "glm.transpose(glm.inverse(model)) => glm.inverse(model) && -lightDirection => lightDirection"
    ],
}

OLD_NUMPY = {
    "right": [
        "",
        "max(dot(L, N), 0) => dot(L, N)",
        "nm * facing => mat3(world) * facing",
        "time.time() - start => time.time()",
        "time.time() => time.perf_counter()",
        "mvp * vec4(point, 1) => vec4(point, 1) * mvp && True, mvp => False, mvp",
        "turn((time.time() - start) * 0.8, 2, 0) => turn(time.time() - start, 2, 0) @ np.diag([1.2, 0.5, 0.8, 1])",
        "gl.GL_UNSIGNED_SHORT, None => gl.GL_UNSIGNED_SHORT, indices && gl.glBindBuffer(gl.GL_ELEMENT => (gl.GL_ELEMENT && gl.glBufferData(gl.GL_ELEMENT => (gl.GL_ELEMENT",
        "bulb - vec3(world * vec4(point, 1)) => vec3(world * vec4(point, 1)) - bulb && [n for n, => [-n for n,",
    ],
    "does-not-run": ["nm * facing => nm * facin"],
    "call-refused": ["glUniformMatrix3fv => glUniformMatrix4fv && normal_matrix.copy() => world"],
    "attribute": [
        'in square], "f") => in square])',
        '("facing", normals) => ("facign", normals)',
        "gl.glEnableVertexAttribArray(location) => pass",
        "table, gl.GL_STATIC => len(table), table, gl.GL_STATIC",
    ],
    "indices": [
        "np.uint16 => np.uint32",
        ", np.uint16 => ",
        "gl.GL_UNSIGNED_SHORT => gl.GL_UNSIGNED_BYTE",
        "gl.GL_UNSIGNED_SHORT => gl.GL_UNSIGNED_INT",
        "len(indices) => len(indices) // 3",
        "indices.nbytes => len(indices)",
    ],
    "uniform-unset": ['"bulb") => "bulbs")', '"ambient") => "Ambient")', '"world") => "model")'],
    "depth": ["gl.glEnable(gl.GL_DEPTH_TEST) => pass", " | gl.GL_DEPTH_BUFFER_BIT => "],
    "matrix-transposed": [
        "True, mvp => False, mvp",
        "True, world => False, world",
    ],
    "matrix-transposed normal-matrix": ["1, True => 1, False"],
    "matrix-order": [
        "projection @ view @ world => world @ view @ projection",
        "projection @ view @ world => projection * view * world",
        "projection @ view @ world => projection @ world @ view",
    ],
    "normals-data": [
        "[n for n, => [-n for n,",
        '("facing", normals) => ("facing", np.roll(normals, 4, 0))',
    ],
    "normals-stale": ["nm * facing => facing"],
    "normal-matrix": ["inv(world).T => inv(world)", "inv(world).T => inv(view @ world).T"],
    "position-stale": ["vec3(world * vec4(point, 1)) => point"],
    "normals-stale position-stale": [
        "nm * facing => facing && vec3(world * vec4(point, 1)) => point"
    ],
    "light-reversed": [
        "bulb - vec3(world * vec4(point, 1)) => vec3(world * vec4(point, 1)) - bulb"
    ],
    "not-unit": ["normalize(bulb => (bulb"],
    "clamp": ["max(dot(L, N), 0) => abs(dot(L, N))"],
    "terms": [' + max(dot(L, N), 0) =>  && , ("facing", normals) => ,'],
    "unexplained": ["vec3(world * vec4(point, 1)) => gl_Position.xyz"],
    "indices light-reversed": [
        "np.uint16 => np.uint32 && bulb - vec3(world * vec4(point, 1)) => vec3(world * vec4(point, 1)) - bulb"
    ],
}

PHONG_CLASS = {
    "right": [
        "",
        "glm.vec3(-1.5, 1.2, 1.5) => glm.vec3(2 * glm.cos(-self.angle), 1.2, 2 * glm.sin(-self.angle))",
        "lambert(normal, toLamp) => lambert(normal, toLamp) / (1.0 + 0.1 * length(lamp.at - s.at))",
        'V * M))) * n => V * M))) * p && ("n", 12),  => ',
        "self.angle += 0.02 => self.angle += 0.002",
        "self.angle += 0.02 => pass",
    ],
    "attribute": ['("n", 12) => ("n", 24)', '("c", 24) => ("c", 20)', "False, 36 => False, 24"],
    "indices": ["GL.GL_UNSIGNED_INT => GL.GL_UNSIGNED_SHORT"],
    "uniform-unset": ['"lamp.tint" => "lamp.colour"'],
    "depth": ["GL.glEnable(GL.GL_DEPTH_TEST) => pass"],
    "normals-data": ["n * 0.7, n, => n * 0.7, -n,"],
    "normals-stale": ["mat3(transpose(inverse(V * M))) * n => mat3(V) * n"],
    "normal-matrix": [
        "transpose(inverse(V * M)) => V * M",
        "transpose(inverse(V * M)) => inverse(V * M)",
        "inverse(V * M) => inverse(M)",
        "transpose(inverse(V * M)) => transpose(inverse(V)) * inverse(M)",
        "mat3(transpose(inverse(V * M))) * n => (V * M * vec4(n, 1)).xyz && normalize(s.n) => s.n",
    ],
    "matrix-order": ["s.at = eye.xyz => s.at = (V * (vec4(p, 1) * M)).xyz"],
    "position-stale": ["s.at = eye.xyz => s.at = (V * vec4(p, 1)).xyz"],
    "light-reversed": ["(V * vec4(lamp.at, 1)).xyz - s.at => s.at - (V * vec4(lamp.at, 1)).xyz"],
    "not-unit": ["normalize(s.n) => s.n"],
    "clamp": ["max(dot(a, b), 0.0) => abs(dot(a, b))"],
}

GEM = {
    "right": [""],
    "unchecked": ["spin * facing => facing"],
    "attribute": ["0, data) => 0, data[:12].tolist())"],
    "normals-data": ["np.repeat(np.array(signs => np.tile(np.array(signs && 3, axis=0) => (3, 1))"],
}

CANVAS = {
    "right": [
        "",
        "max(dot(n, toLamp), 0.0) => dot(n, toLamp)",
        "gl.enable(gl.DEPTH_TEST); => gl.enable(gl.DEPTH_TEST); gl.enableVertexAttribArray(-1);",
        "  requestAnimationFrame(draw); =>   setTimeout(() => draw(Date.now() % 1e5), 40);",
        '"webgl" => "webgl2" && `\nattribute vec4 => `#version 300 es\nattribute vec4 && attribute => in'
        " && varying vec3 vUp, vAt, vTint;\nvoid main() {\n  gl_P => out vec3 vUp, vAt, vTint;\nvoid main() {\n  gl_P"
        " && `\nprecision mediump float; => `#version 300 es\nprecision mediump float; out vec4 o;"
        " && varying => in && gl_FragColor => o",
        "now / 900 => 1",
    ],
    "does-not-run": ["glow + c => glow + 1"],
    "call-refused": [
        'gl.useProgram(program);\ngl.uniform3f(at("lamp"), -2, 2, 1); => gl.uniform3f(at("lamp"), -2, 2, 1); gl.useProgram(program);',
        "false, M.transpose(M.inverse(pose)) => true, M.inverse(pose)",
        'gl.uniform3f(at("lamp"), => gl.uniform4f(at("lamp"), 1,',
        "gl.useProgram(program); => ",
    ],
    "nothing-drawn": [
        "gl.drawElements( => void (",
        "gl.enable( => gl.viewport(0, 0, 0, 0); gl.enable(",
    ],
    "attribute": [
        "new Float32Array(rows) => rows",
        "Float32Array(rows) => Float64Array(rows)",
        '["up", 12] => ["up", 3]',
        '["up", 12] => ["upp", 12]',
        "false, 36 => false, 24",
        "false, 36 => false, 9",
    ],
    "indices": [
        "Uint16Array => Uint8Array",
        "gl.UNSIGNED_SHORT => gl.UNSIGNED_BYTE",
        "TRIANGLES, 36 => TRIANGLES, 72",
    ],
    "uniform-unset": [
        'at("lamp") => at("lampe")',
        'at("glow") => at("gloww")',
        "M.transpose(M.inverse(pose)) => new Float32Array(16)",
    ],
    "depth": [
        "gl.enable(gl.DEPTH_TEST); => ",
        '("webgl") => ("webgl", { depth: false })',
        "gl.enable( => gl.depthFunc(gl.GREATER); gl.enable(",
    ],
    "matrix-transposed": ["M.lookAtOrigin([1, 1, 3]) => M.transpose(M.lookAtOrigin([1, 1, 3]))"],
    "matrix-order": ["lens * eye * pose => pose * eye * lens"],
    "normals-data": ["...n, 0.9 => ...n.map(x => -x), 0.9"],
    "normals-stale": ["M.transpose(M.inverse(pose)) => M.translation(0, 0, 0)"],
    "normal-matrix": [
        "M.transpose(M.inverse(pose)) => M.inverse(pose)",
        "M.transpose(M.inverse(pose)) => pose",
    ],
    "position-stale": ["(pose * corner).xyz => corner.xyz"],
    "light-reversed": ["lamp - vAt => vAt - lamp"],
    "not-unit": ["normalize(lamp - vAt) => lamp - vAt"],
    "clamp": ["max(dot(n, toLamp), 0.0) => abs(dot(n, toLamp))"],
    "terms": ["glow + c => glow"],
    "alpha": ["vec4(vTint * (glow + c), 1.0) => vec4(vTint, 1.0) * (glow + c)"],
}


def cases(table):
    return [(expected, edits) for expected, listed in table.items() for edits in listed]


def edited(texts, edits):
    """`texts` by file name."""
    for one in filter(None, edits.split(" && ")):
        old, new = one.split(" => ", 1)
        assert any(old in text for text in texts.values()), old
        texts = {name: text.replace(old, new) for name, text in texts.items()}
    return texts
