// Watches each WebGL context: its calls, and what it holds at each draw.
const MAX_CALLS = 200000, MAX_DRAWS = 64;
const recorders = new Map();  // by canvas
let gaveUp = "";
let reading = true;  // else draws are skipped, to reach a later frame sooner

// Which arguments are enums, and which of those are draw modes: small numbers have many names.
const ENUMS = {
  createShader: [0], getShaderParameter: [1], getProgramParameter: [1], getParameter: [0],
  bindBuffer: [0], bufferData: [0, 2], bufferSubData: [0], vertexAttribPointer: [2],
  enable: [0], disable: [0], depthFunc: [0], cullFace: [0], drawElements: [2],
};
const MODES = ["POINTS", "LINES", "LINE_LOOP", "LINE_STRIP", "TRIANGLES", "TRIANGLE_STRIP", "TRIANGLE_FAN"];
const CLEAR_BITS = ["COLOR_BUFFER_BIT", "DEPTH_BUFFER_BIT", "STENCIL_BUFFER_BIT"];
const DRAW = /^draw(Arrays|Elements)/;
// Asking for errors waits for the GPU, so only calls that a learner may get wrong are asked about.
const MAY_FAIL = /^(uniform|draw|bufferData|vertexAttribPointer|enable|useProgram|clear$|depthFunc)/;

// The page's own line that is running, as [url, number].
function caller() {
  const found = /((?:https?|file):\/\/[^\s()]*(?:\([^\s()]*\)[^\s()]*)*):(\d+):\d+/.exec(new Error().stack);
  return found && [found[1], +found[2]];
}

function bytesOf(data, start = 0, length = 0) {
  if (data instanceof ArrayBuffer) return new Uint8Array(data.slice(0));
  if (!ArrayBuffer.isView(data)) return new Uint8Array(Math.min(+data || 0, 1e8));
  const width = data.BYTES_PER_ELEMENT ?? 1, all = new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  return all.slice(start * width, length ? (start + length) * width : undefined);
}

function base64(bytes) {
  const pieces = [];
  for (let i = 0; i < bytes.length; i += 30000) pieces.push(String.fromCharCode(...bytes.subarray(i, i + 30000)));
  return btoa(pieces.join(""));
}

class Recorder {
  setup = null;  // the calls up to the first picture
  calls = [];
  draws = [];  // of the last picture
  pictures = 0;
  started = { clock: 0, pictures: 0 };  // when it began to turn
  shown = true;
  callsInTick = 0;
  failure = null;
  refusals = new Map();
  notFound = {};
  errors = [];  // that we have taken from the context, and the page may yet ask for
  buffers = [];  // every content that a buffer has had
  labels = new WeakMap();  // of objects and locations
  facts = new WeakMap();  // of programs, buffers and locations: what WebGL will not tell again
  created = {};
  attributeNames = [];
  pointedAt = [];
  enums = new Map();
  real = {};

  constructor(gl, preserves) {
    Object.assign(this, { gl, preserves, depthClearedTo: 1 });
    for (const name in gl) {
      if (/^[A-Z]/.test(name)) this.enums.set(gl[name], name);
      if (typeof gl[name] !== "function") continue;
      this.real[name] = gl[name].bind(gl);
      gl[name] = (...given) => this.call(name, given);
    }
    gl.getError = () => this.errors.shift() ?? this.real.getError();
  }

  beginFrame() {
    if (this.draws.length && !this.shown) this.lastCalls = this.calls;
    if (this.pictures) this.calls = [];
    this.shown = true;
    this.callsInTick = 0;
  }

  call(name, given) {
    if (++this.callsInTick > MAX_CALLS) {
      gaveUp = `the page never stops: it made over ${MAX_CALLS} WebGL calls in one frame`;
      throw new Error("too many WebGL calls");
    }
    const { real } = this, draws = DRAW.test(name);
    if (draws || name === "clear") this.beginPicture();
    if (draws) this.pictures += this.isEmpty, this.isEmpty = false;
    if (!reading && (draws || name === "clear")) return this.unread = true, undefined;
    const asks = reading && MAY_FAIL.test(name);
    if (asks && this.unread) { while (real.getError()); this.unread = false; }
    if (draws && this.draws.length < MAX_DRAWS) this.readDraw(name, given);
    const result = real[name](...given);
    const error = asks && real.getError();
    if (error && this.errors.length < 8) this.errors.push(error);
    this.learn(name, given, result, error);
    if (reading) this.calls.push([name, ...given.map((value, place) => this.describe(name, value, place))]);
    if (draws && !this.setup) this.setup = [...this.calls];
    return result;
  }

  // We keep the drawing buffer so as to read it, and so must clear it when the browser would.
  beginPicture() {
    const { gl, real } = this;
    if (!this.shown) return;
    Object.assign(this, { shown: false, isEmpty: true, draws: [], clock: elapsed() });
    this.depthClearedTo = this.preserves && this.pictures ? null : 1;
    this.background = [0, 0, 0, 0];
    if (reading && !this.preserves) {
      const kept = [gl.COLOR_CLEAR_VALUE, gl.DEPTH_CLEAR_VALUE, gl.FRAMEBUFFER_BINDING].map(name => real.getParameter(name));
      real.bindFramebuffer(gl.FRAMEBUFFER, null);
      real.clearColor(0, 0, 0, 0);
      real.clearDepth(1);
      real.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT | gl.STENCIL_BUFFER_BIT);
      real.clearColor(...kept[0]);
      real.clearDepth(kept[1]);
      real.bindFramebuffer(gl.FRAMEBUFFER, kept[2]);
    }
  }

  learn(name, given, result, error) {
    const { gl, real, facts } = this, [object, text] = given;
    const uniform = name.startsWith("uniform") && facts.get(object);
    if (error) this.refuse(name, given, uniform, error);
    else if (uniform && reading) {
      uniform.program.setAt[uniform.name] = caller();
      this.refusals.delete(uniform.name);
    } else if (name.startsWith("create") && result) {
      const kind = name.slice(6).toLowerCase();
      this.labels.set(result, kind + (this.created[kind] = (this.created[kind] ?? 0) + 1));
    } else if (/^get(Uniform|Attrib)Location$/.test(name)) {
      if (result === null || result === -1) this.notFound[text] ??= caller();
      else if (result instanceof WebGLUniformLocation && facts.has(object)) {
        this.labels.set(result, String(text));
        facts.set(result, { name: String(text), program: facts.get(object) });
      }
    } else if (name === "compileShader" && !real.getShaderParameter(object, gl.COMPILE_STATUS)) {
      this.failure ??= { log: real.getShaderInfoLog(object), source: real.getShaderSource(object), place: caller() };
    } else if (name === "linkProgram") this.readProgram(object);
    else if (name === "vertexAttribPointer" && reading) this.pointedAt[object] = caller();
    else if (name === "clear") {
      if (object & gl.DEPTH_BUFFER_BIT) this.depthClearedTo = real.getParameter(gl.DEPTH_CLEAR_VALUE);
      if (object & gl.COLOR_BUFFER_BIT) this.background = [...real.getParameter(gl.COLOR_CLEAR_VALUE)];
    } else if (/^buffer(Sub)?Data$/.test(name)) this.keepBytes(name, given);
  }

  // WebGL 1 cannot read a buffer back, so we keep what each accepted call put there.
  keepBytes(name, [target, ...rest]) {
    const { gl, real, facts } = this;
    const binding = { [gl.ARRAY_BUFFER]: gl.ARRAY_BUFFER_BINDING, [gl.ELEMENT_ARRAY_BUFFER]: gl.ELEMENT_ARRAY_BUFFER_BINDING }[target];
    const buffer = binding && real.getParameter(binding);
    if (!buffer) return;
    if (name === "bufferData") return facts.set(buffer, { bytes: bytesOf(rest[0], rest[2], rest[3]) });
    const bytes = facts.get(buffer)?.bytes.slice(), patch = bytesOf(rest[1], rest[2], rest[3]);
    if (bytes && rest[0] + patch.length <= bytes.length) bytes.set(patch, rest[0]), facts.set(buffer, { bytes });
  }

  refuse(name, given, uniform, error) {
    const { gl, real } = this, inUse = real.getParameter(gl.CURRENT_PROGRAM);
    const type = uniform?.program?.uniforms.find(one => one.name.replace("[0]", "") === uniform.name.replace("[0]", ""))?.type;
    this.refusals.set(uniform?.name ?? name, {
      function: name, subject: uniform?.name ?? null, type, error: this.enums.get(error), place: caller(),
      noProgram: (uniform || DRAW.test(name)) && !inUse,
      otherProgram: uniform && uniform.program !== this.facts.get(inUse),
      transposes: name.startsWith("uniformMatrix") && given[1] && !gl.drawBuffers,
    });
  }

  readProgram(program) {
    const { gl, real } = this, ask = name => real.getProgramParameter(program, name);
    if (!ask(gl.LINK_STATUS)) return this.failure ??= { log: real.getProgramInfoLog(program), place: caller() };
    const facts = { uniforms: [], attributes: [], setAt: {}, hasBlocks: Boolean(gl.drawBuffers && ask(gl.ACTIVE_UNIFORM_BLOCKS)) };
    for (const shader of real.getAttachedShaders(program)) {
      const isVertex = real.getShaderParameter(shader, gl.SHADER_TYPE) === gl.VERTEX_SHADER;
      facts[isVertex ? "vertex" : "fragment"] = real.getShaderSource(shader);
    }
    for (let i = ask(gl.ACTIVE_UNIFORMS); i--;) {
      const { name, size, type } = real.getActiveUniform(program, i);
      for (let element = 0; element < size; element++) {
        const full = name.replace(/\[0\]$/, `[${element}]`), location = real.getUniformLocation(program, full);
        if (location) facts.uniforms.unshift({ name: full, type, location });
      }
    }
    for (let i = ask(gl.ACTIVE_ATTRIBUTES); i--;) {
      const { name } = real.getActiveAttrib(program, i), location = real.getAttribLocation(program, name);
      if (location >= 0) facts.attributes.unshift({ name: this.attributeNames[location] = name, location });
    }
    this.facts.set(program, facts);
  }

  readDraw(name, given) {
    const { gl, real, facts } = this, ask = what => real.getParameter(gl[what]);
    const handle = ask("CURRENT_PROGRAM"), program = facts.get(handle);
    if (!program) return;
    const contents = buffer => buffer && facts.get(buffer)?.bytes;
    const attributes = program.attributes.map(({ name, location }) => {
      const [enabled, buffer, type, size, stride, normalized] = ["ENABLED", "BUFFER_BINDING", "TYPE", "SIZE", "STRIDE", "NORMALIZED"]
        .map(what => real.getVertexAttrib(location, gl[`VERTEX_ATTRIB_ARRAY_${what}`]));
      return {
        name, enabled, type, size, stride, normalized, bytes: contents(buffer), place: this.pointedAt[location],
        offset: real.getVertexAttribOffset(location, gl.VERTEX_ATTRIB_ARRAY_POINTER),
        constant: [...real.getVertexAttrib(location, gl.CURRENT_VERTEX_ATTRIB)],
      };
    });
    const uniforms = program.uniforms.map(({ name, type, location }) => {
      const value = real.getUniform(handle, location);
      // As text, because JSON has no NaN.
      return { name, type, value: Array.from(value?.length ? value : [value], number => String(+number)) };
    });
    this.draws.push({
      call: name, given: given.map(Number), vertex: program.vertex, fragment: program.fragment, attributes, uniforms,
      bytes: contents(ask("ELEMENT_ARRAY_BUFFER_BINDING")), setAt: { ...program.setAt }, place: caller(),
      viewport: [...ask("VIEWPORT")], hasBlocks: program.hasBlocks, depthClearedTo: this.depthClearedTo,
      hasDepth: Boolean(ask("FRAMEBUFFER_BINDING")) || real.getContextAttributes().depth,
      lacksVertexArray: Boolean(this.created.vertexarray && !ask("VERTEX_ARRAY_BINDING")),
      ...Object.fromEntries(["DEPTH_TEST", "DEPTH_FUNC", "DEPTH_WRITEMASK", "BLEND", "CULL_FACE", "CULL_FACE_MODE", "FRONT_FACE"]
        .map(what => [what, ask(what)])),
    });
  }

  describe(name, value, place) {
    if (name === "shaderSource" && place === 1) return "<source>";
    if (name === "clear") return CLEAR_BITS.filter(bit => value & this.gl[bit]).join("|");
    if (DRAW.test(name) && place === 0) return MODES[value] ?? value;
    if (/vertexAttrib/i.test(name) && place === 0) return this.attributeNames[value] ?? null;
    if (ENUMS[name]?.includes(place)) return this.enums.get(value) ?? value;
    if (typeof value !== "object" || value === null) return value;
    if (this.labels.has(value)) return this.labels.get(value);
    return value.length <= 4096 ? Array.from(value, Number) : `<${value.constructor?.name}>`;
  }

  // What the last picture was drawn with. If this changes from frame to frame, it moves.
  get pose() {
    return JSON.stringify(this.draws.map(draw => [draw.uniforms, draw.attributes.map(one => this.numberOf(one.bytes))]));
  }

  numberOf(bytes) {
    if (!bytes) return null;
    const same = one => one === bytes || (one.length === bytes.length && one.every((byte, i) => byte === bytes[i]));
    const known = this.buffers.findIndex(same);
    return known < 0 ? this.buffers.push(bytes) - 1 : known;
  }

  take() {
    const { gl, real } = this, size = [gl.drawingBufferWidth, gl.drawingBufferHeight];
    const bound = real.getParameter(gl.FRAMEBUFFER_BINDING), pixels = new Uint8Array(size[0] * size[1] * 4);
    real.bindFramebuffer(gl.FRAMEBUFFER, null);
    real.readPixels(0, 0, ...size, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    real.bindFramebuffer(gl.FRAMEBUFFER, bound);
    const draws = JSON.parse(JSON.stringify(this.draws, (key, value) => key === "bytes" ? this.numberOf(value) : value));
    return {
      size, draws, pixels: base64(pixels), background: this.background, clock: this.clock ?? 0,
      pictures: this.pictures, started: this.started, calls: this.pictures > 1 ? (this.shown ? this.lastCalls : this.calls) : [],
    };
  }

  summary() {
    const { gl, setup, failure, notFound, switchedOn } = this, { alpha, premultipliedAlpha } = this.real.getContextAttributes();
    return {
      setup: setup ?? this.calls, failure, notFound, switchedOn, alpha, premultipliedAlpha, takes: this.takes,
      refusals: [...this.refusals.values()], buffers: this.buffers.map(base64),
      cssSize: [gl.canvas.clientWidth, gl.canvas.clientHeight],
    };
  }
}

const realGetContext = HTMLCanvasElement.prototype.getContext;
HTMLCanvasElement.prototype.getContext = function (kind, wishes) {
  if (!/webgl/.test(kind)) return realGetContext.call(this, kind, wishes);
  const gl = realGetContext.call(this, kind, { ...wishes, antialias: false, preserveDrawingBuffer: true });
  if (gl && !recorders.has(this)) recorders.set(this, new Recorder(gl, wishes?.preserveDrawingBuffer));
  if (!gl && !recorders.has(this)) gaveUp = "the browser could not give the page a WebGL context";
  return gl;
};
