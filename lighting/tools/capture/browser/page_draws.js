// Asks WebGL what it holds at a draw. `gl` is the context without our spies.
const texts = new Map();  // shaders, stacks and buffers are sent once, and named by their number
function numberOf(text) {
  if (!texts.has(text)) texts.set(text, texts.size);
  return texts.get(text);
}

function base64(bytes) {
  const pieces = [];
  for (let i = 0; i < bytes.length; i += 8192) pieces.push(String.fromCharCode.apply(null, bytes.slice(i, i + 8192)));
  return btoa(pieces.join(""));
}

// WebGL 1 cannot read a buffer back, so we keep what each accepted call put there.
const contents = new WeakMap();

function keepBytes(gl, targetName, name, given) {
  const buffer = gl.getParameter(gl[`${targetName}_BINDING`]);
  if (!buffer) return;
  if (name === "bufferData") return contents.set(buffer, { bytes: bytesOf(given[1], given[3], given[4]) });
  const { bytes } = contents.get(buffer) ?? {}, patch = bytesOf(given[2], given[3], given[4]);
  if (!bytes || given[1] < 0 || given[1] + patch.length > bytes.length) return;
  bytes.set(patch, given[1]);
  contents.set(buffer, { bytes });
}

function bytesOf(data, start = 0, length = 0) {
  if (data instanceof ArrayBuffer) return new Uint8Array(data.slice(0));
  if (!ArrayBuffer.isView(data)) return new Uint8Array(Math.min(Number(data) || 0, 1e8));
  const width = data.BYTES_PER_ELEMENT ?? 1, all = new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  return all.slice(start * width, length ? (start + length) * width : undefined);
}

function bufferNumber(buffer) {
  const content = contents.get(buffer);
  return content ? content.number ??= numberOf(base64(content.bytes)) : numberOf("");
}

const withoutIndex = name => name.replace(/\[\d+\]$/, "");

function readProgram(gl, handle) {
  const program = { handle, uniforms: [], attributes: [], setAt: {} };
  for (const shader of gl.getAttachedShaders(handle)) {
    const isVertex = gl.getShaderParameter(shader, gl.SHADER_TYPE) === gl.VERTEX_SHADER;
    program[isVertex ? "vertex" : "fragment"] = numberOf(gl.getShaderSource(shader));
  }
  for (let index = 0; index < gl.getProgramParameter(handle, gl.ACTIVE_UNIFORMS); index++) {
    const { name, size, type } = gl.getActiveUniform(handle, index);
    const ask = what => gl.getActiveUniforms?.(handle, [index], gl[`UNIFORM_${what}`])[0];
    const member = { block: ask("BLOCK_INDEX"), stride: ask("MATRIX_STRIDE"), isRowMajor: ask("IS_ROW_MAJOR") };
    for (let element = 0; element < size; element++) {
      const full = name.replace(/\[0\]$/, `[${element}]`), location = gl.getUniformLocation(handle, full);
      if (location) program.uniforms.push({ name: full, type, location });
      else if (member.block >= 0) {
        program.uniforms.push({ name: full, type, ...member, offset: ask("OFFSET") + element * ask("ARRAY_STRIDE") });
      }
    }
  }
  for (let index = 0; index < gl.getProgramParameter(handle, gl.ACTIVE_ATTRIBUTES); index++) {
    const { name, type } = gl.getActiveAttrib(handle, index), location = gl.getAttribLocation(handle, name);
    const columns = { [gl.FLOAT_MAT2]: 2, [gl.FLOAT_MAT3]: 3, [gl.FLOAT_MAT4]: 4 }[type] ?? 1;
    if (location >= 0) program.attributes.push({ name, type, location, columns });
  }
  return program;
}

function readUniform(gl, program, uniform) {
  const { name, type, location, block } = uniform;
  if (!location) {
    const slot = gl.getActiveUniformBlockParameter(program.handle, block, gl.UNIFORM_BLOCK_BINDING);
    const offset = uniform.offset + gl.getIndexedParameter(gl.UNIFORM_BUFFER_START, slot);
    return { ...uniform, offset, buffer: bufferNumber(gl.getIndexedParameter(gl.UNIFORM_BUFFER_BINDING, slot)) };
  }
  const value = uniform.known ??= gl.getUniform(program.handle, location);  // until it is set again: asking is slow
  // As text, because JSON has no NaN.
  return { name, type, value: Array.from(value?.length ? value : [value], number => String(Number(number))) };
}

const VERTEX_ATTRIB_ARRAY_DIVISOR = 0x88FE, VERTEX_ARRAY_BINDING = 0x85B5;  // WebGL 1's extensions share these

function readAttribute(gl, { name, type, location, columns }, hasDivisors) {
  const readColumn = slot => {
    const ask = what => gl.getVertexAttrib(slot, gl[`VERTEX_ATTRIB_ARRAY_${what}`]);
    if (!ask("ENABLED")) return { constant: [...gl.getVertexAttrib(slot, gl.CURRENT_VERTEX_ATTRIB)].map(String) };
    return {
      buffer: bufferNumber(ask("BUFFER_BINDING")), type: ask("TYPE"), size: ask("SIZE"), stride: ask("STRIDE"),
      normalized: ask("NORMALIZED"), offset: gl.getVertexAttribOffset(slot, gl.VERTEX_ATTRIB_ARRAY_POINTER),
      divisor: hasDivisors ? gl.getVertexAttrib(slot, VERTEX_ATTRIB_ARRAY_DIVISOR) : 0,
    };
  };
  return { name, type, location, columns: Array.from({ length: columns }, (_, i) => readColumn(location + i)) };
}

// Which vertices a call draws. `first` is a vertex or, with indices, a byte.
function readElements(gl, name, given) {
  const numbers = given.map(number => Math.trunc(number) || 0), isInstanced = name.endsWith("Instanced");
  if (name === "drawRangeElements") numbers.splice(1, 2);
  const instances = isInstanced ? numbers.at(-1) : null;
  if (name.startsWith("drawArrays")) return { mode: numbers[0], first: numbers[1], count: numbers[2], instances };
  const [mode, count, type, first] = numbers;
  const buffer = bufferNumber(gl.getParameter(gl.ELEMENT_ARRAY_BUFFER_BINDING));
  return { mode, first, count, instances, type, buffer };
}

function readSwitches(gl) {
  const names = ["DEPTH_TEST", "DEPTH_FUNC", "DEPTH_WRITEMASK", "BLEND", "CULL_FACE", "CULL_FACE_MODE", "FRONT_FACE"];
  return Object.fromEntries(names.map(name => [name, gl.getParameter(gl[name])]));
}

function onCanvas(gl, use, action) {
  const target = gl[`${use}_FRAMEBUFFER`] ?? gl.FRAMEBUFFER;
  const bound = gl.getParameter(gl[`${use}_FRAMEBUFFER_BINDING`] ?? gl.FRAMEBUFFER_BINDING);
  gl.bindFramebuffer(target, null);
  action();
  gl.bindFramebuffer(target, bound);
}

// As the browser does after it has shown a picture, whatever the page has set.
function clearCanvas(gl) {
  const [colour, depth, colourMask, depthMask, scissors] = [
    gl.COLOR_CLEAR_VALUE, gl.DEPTH_CLEAR_VALUE, gl.COLOR_WRITEMASK, gl.DEPTH_WRITEMASK, gl.SCISSOR_TEST,
  ].map(name => gl.getParameter(name));
  const set = (colour, depth, colourMask, depthMask, scissors) => {
    gl.clearColor(...colour);
    gl.clearDepth(depth);
    gl.colorMask(...colourMask);
    gl.depthMask(depthMask);
    if (scissors) gl.enable(gl.SCISSOR_TEST); else gl.disable(gl.SCISSOR_TEST);
  };
  set([0, 0, 0, 0], 1, [true, true, true, true], true, false);
  onCanvas(gl, "DRAW", () => gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT | gl.STENCIL_BUFFER_BIT));
  set(colour, depth, colourMask, depthMask, scissors);
}

async function readPixels(gl, width, height) {
  const pixels = new Uint8Array(width * height * 4);
  onCanvas(gl, "READ", () => gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, pixels));
  const packed = new Response(pixels).body.pipeThrough(new CompressionStream("deflate"));
  return base64(new Uint8Array(await new Response(packed).arrayBuffer()));
}
