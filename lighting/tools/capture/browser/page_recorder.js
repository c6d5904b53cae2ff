// Watches each WebGL context: its calls, those that it refuses, and the draws of each picture.
const recorders = new Map();  // by canvas
let lacksWebGL = false;
let reading = true;  // else draws are skipped, to reach a later frame sooner

const MAX_LISTED_CALLS = 5000;  // in a frame
// Which arguments are enums, and which of those are draw modes: small numbers have many names.
const ENUMS = {
  createShader: [0], getShaderParameter: [1], getProgramParameter: [1], getParameter: [0],
  bindBuffer: [0], bufferData: [0, 2], bufferSubData: [0], vertexAttribPointer: [2],
  enable: [0], disable: [0], depthFunc: [0], cullFace: [0], drawElements: [2],
};
const MODES = ["POINTS", "LINES", "LINE_LOOP", "LINE_STRIP", "TRIANGLES", "TRIANGLE_STRIP", "TRIANGLE_FAN"];
// Which of the draws that are alike are read, counting from 1.
const upTo = last => Array.from({ length: last }, (_, index) => index + 1);
const SAMPLED = [...upTo(MAX_ALIKE), ...upTo(30).map(power => 2 ** power).filter(nth => nth > MAX_ALIKE)];
const CLEAR_BITS = ["COLOR_BUFFER_BIT", "DEPTH_BUFFER_BIT", "STENCIL_BUFFER_BIT"];
const DRAW = /^(draw|multiDraw)(Arrays|Elements|RangeElements)/, UNIFORM = /^uniform(\d|Matrix)/;
// Asking for errors waits for the GPU, so only calls that a learner may get wrong are asked about.
const MAY_FAIL = /^(uniform|draw|bufferData|vertexAttribI?Pointer|enable|useProgram|clear$|depthFunc)/;

Error.stackTraceLimit = 20;  // past our own frames, a debug wrapper and a library of helpers
const stack = () => numberOf(new Error().stack);

function showPictures() {
  for (const recorder of recorders.values()) recorder.show();
}

class Recorder {
  gl = {};  // the context's own functions and constants
  enums = new Map();
  labels = new WeakMap();  // of objects and locations
  programs = new WeakMap();
  locations = new WeakMap();  // of uniforms
  pointedAt = new Map();  // by vertex array, then by location
  attributeNames = [];
  made = {};  // how many calls of each name
  errors = [];  // that we have taken from the context, and the page may yet ask for
  failure = null;  // of a shader or a program
  refusals = new Map();
  notFound = {};
  setup = null;  // the calls up to the first draw
  calls = [];
  picture = { ...this.emptyPicture(), isShown: true };  // the latest
  pictures = 0;  // with a draw in them
  started = { clock: 0, pictures: 0 };  // when it began to turn

  constructor(context, preserves) {
    this.context = context;
    this.preserves = preserves;
    for (const name in context) {
      this.gl[name] = typeof context[name] === "function" ? context[name].bind(context) : context[name];
      if (/^[A-Z]/.test(name)) this.enums.set(context[name], name);
    }
    this.spyOn(context);
    context.getError = () => this.errors.shift() ?? (reading ? this.gl.getError() : 0);
  }

  spyOn(owner) {
    for (const name in owner) {
      if (typeof owner[name] !== "function" || Object.hasOwn(owner, name)) continue;
      const real = owner[name].bind(owner), plainName = name.replace(/(ANGLE|OES)$/, "");
      owner[name] = (...given) => this.call(plainName, real, given);
    }
  }

  call(name, real, given) {
    const isDraw = DRAW.test(name), paints = isDraw || name === "clear";
    this.made[name] = (this.made[name] ?? 0) + 1;
    if (paints && this.picture.isShown) this.beginPicture();
    if (isDraw && ++this.picture.drawCalls === 1) this.pictures++;
    if (paints && !reading) return;

    const isCrowded = !this.picture.isShown && this.picture.drawCalls > MAX_DRAWS;
    const asks = reading && !isCrowded && MAY_FAIL.test(name);
    if (asks && !this.askedLast) while (this.takeError());  // those of earlier calls
    const result = real(...given), error = asks && this.takeError();
    this.askedLast = asks;

    if (isDraw) this.readDraw(name, given); else this.joinable = null;
    if (error) this.refuse(name, given, error); else this.learn(name, given, result);
    if (reading && this.calls.length < MAX_LISTED_CALLS) {
      this.calls.push([name, ...given.map((value, place) => this.describe(name, value, place))]);
    }
    if (isDraw) this.setup ??= [...this.calls];
    return result;
  }

  takeError() {
    const error = this.gl.getError();
    if (error && !this.errors.includes(error)) this.errors.push(error);
    return error;
  }

  emptyPicture() {
    return {
      draws: [], calls: this.calls, drawCalls: 0, alike: new Map(), alikeUnread: 0, unread: 0, clock: elapsed(),
      background: [0, 0, 0, 0], depthClearedTo: this.preserves && this.pictures ? null : 1,
    };
  }

  // We keep the drawing buffer so as to read it, and so must clear it when the browser would.
  beginPicture() {
    this.picture = this.emptyPicture();
    this.joinable = null;
    if (reading && !this.preserves) clearCanvas(this.gl);
  }

  show() {
    this.picture.isShown = true;
    if (this.pictures) this.calls = [];
  }

  get vertexArray() {
    return this.made.createVertexArray ? this.gl.getParameter(VERTEX_ARRAY_BINDING) : null;
  }

  learn(name, given, result) {
    const [first] = given;
    if (UNIFORM.test(name)) this.learnUniform(name, given);
    else if (name === "clear") this.learnClear(first);
    else if (name === "compileShader" || name === "linkProgram") this.learnBuild(first);
    else if (/^get(Uniform|Attrib)Location$/.test(name)) this.learnLocation(first, String(given[1]), result);
    else if (/^buffer(Sub)?Data$/.test(name)) keepBytes(this.gl, this.enums.get(first), name, given);
    else if (name === "getExtension" && result) this.spyOn(result);
    else if (name.startsWith("create") && result) this.labels.set(result, name.slice(6).toLowerCase() + this.made[name]);
    else if (/^vertexAttribI?Pointer$/.test(name) && reading) {
      this.pointedAt.set(this.vertexArray, { ...this.pointedAt.get(this.vertexArray), [first]: stack() });
    }
  }

  learnClear(bits) {
    const { gl, picture } = this;
    if (gl.getParameter(gl.FRAMEBUFFER_BINDING)) return;
    if (bits & gl.DEPTH_BUFFER_BIT) picture.depthClearedTo = gl.getParameter(gl.DEPTH_CLEAR_VALUE);
    if (bits & gl.COLOR_BUFFER_BIT) {
      picture.background = [...gl.getParameter(gl.COLOR_CLEAR_VALUE)];
      picture.isWiped = !gl.isEnabled(gl.SCISSOR_TEST);
    }
  }

  learnBuild(object) {
    const { gl } = this;
    if (object instanceof WebGLShader) {
      if (gl.getShaderParameter(object, gl.COMPILE_STATUS)) return;
      const source = numberOf(gl.getShaderSource(object));
      this.failure ??= { log: gl.getShaderInfoLog(object), source, stack: stack() };
    } else if (gl.getProgramParameter(object, gl.LINK_STATUS)) {
      this.programs.set(object, readProgram(gl, object));
      for (const one of this.programs.get(object).attributes) this.attributeNames[one.location] = one.name;
    } else this.failure ??= { log: gl.getProgramInfoLog(object), stack: stack() };
  }

  learnLocation(handle, name, location) {
    if (location === null || location === -1) this.notFound[name] ??= { isAttribute: location === -1, stack: stack() };
    if (!(location instanceof WebGLUniformLocation)) return;
    const program = this.programs.get(handle);
    const index = program.uniforms.findIndex(one => one.name === name || one.name === `${name}[0]`);
    this.labels.set(location, name);
    this.locations.set(location, { ...program.uniforms[index], program, index });
  }

  learnUniform(name, given) {
    if (given[0] === undefined && reading) {  // WebGL takes it for null, in silence
      this.refusals.set(stack(), { function: name, reason: "no-location", stack: stack() });
    }
    const uniform = this.locations.get(given[0]);
    if (!uniform) return;
    // One call may fill several elements of an array.
    const [, isMatrix, columns, rows = isMatrix ? columns : 1] = /(Matrix)?(\d)(?:x(\d))?/.exec(name);
    const count = Math.max((given[isMatrix ? 2 : 1]?.length ?? 0) / (columns * rows), 1);
    for (const one of uniform.program.uniforms.slice(uniform.index, uniform.index + count)) {
      if (withoutIndex(one.name) !== withoutIndex(uniform.name)) break;
      one.known = null;
      if (reading) uniform.program.setAt[one.name] = stack();
    }
    if (this.askedLast) this.refusals.delete(uniform.name);
  }

  refuse(name, given, error) {
    const { gl } = this, inUse = gl.getParameter(gl.CURRENT_PROGRAM), uniform = this.locations.get(given[0]);
    let reason = "other";
    if ((uniform || DRAW.test(name)) && !inUse) reason = "no-program";
    else if (uniform && uniform.program !== this.programs.get(inUse)) reason = "other-program";
    else if (name.startsWith("uniformMatrix") && given[1] && !gl.texImage3D) reason = "transpose";
    else if (uniform && error === gl.INVALID_OPERATION) reason = "wrong-type";
    else if (/vertexAttrib/i.test(name) && given[0] === -1) reason = "no-attribute";
    else if (name.includes("Elements") && !gl.getParameter(gl.ELEMENT_ARRAY_BUFFER_BINDING)) reason = "no-index-buffer";
    this.refusals.set(uniform?.name ?? name, {
      function: name, subject: uniform?.name, type: uniform?.type, reason, error: this.enums.get(error), stack: stack(),
    });
  }

  readDraw(name, given) {
    const { gl, picture } = this, program = this.programs.get(gl.getParameter(gl.CURRENT_PROGRAM));
    if (!program) return;
    if (name.startsWith("multi")) return picture.unread++;
    const isOffscreen = Boolean(gl.getParameter(gl.FRAMEBUFFER_BINDING));
    if (picture.isWiped && !isOffscreen) {  // it starts the picture again, and what came before never shows
      Object.assign(picture, { draws: picture.draws.filter(one => one.isOffscreen), alike: new Map(), isWiped: false });
    }
    const elements = readElements(gl, name, given), at = stack(), hasTriangles = elements.mode >= gl.TRIANGLES;
    // A loop that draws a face at a time, and makes no other call, draws one object.
    if (name === "drawArrays" && hasTriangles && this.joinable?.stack === at) return this.joinable.parts.push(elements);
    this.joinable = null;
    const attributes = program.attributes.map(one => readAttribute(gl, one, this.made.vertexAttribDivisor));
    const programName = this.labels.get(program.handle);
    const likeness = hasTriangles ? JSON.stringify([at, programName, elements, attributes]) : "points and lines";
    const before = picture.alike.get(likeness) ?? 0, count = Math.max(elements.instances ?? 1, 0);
    picture.alike.set(likeness, before + count);
    const sampled = SAMPLED.filter(nth => before < nth && nth <= before + count);
    const chosen = sampled.slice(0, MAX_DRAWS - picture.draws.length);
    if (hasTriangles) picture.alikeUnread += count - sampled.length;
    if (hasTriangles) picture.unread += sampled.length - chosen.length;
    if (!chosen.length) return;
    const draw = {
      vertex: program.vertex, fragment: program.fragment, parts: [elements], attributes, stack: at, isOffscreen,
      uniforms: program.uniforms.map(one => readUniform(gl, program, one)),
      setAt: { ...program.setAt }, pointedAt: this.pointedAt.get(this.vertexArray) ?? {},
      viewport: [...gl.getParameter(gl.VIEWPORT)], depthClearedTo: isOffscreen ? 1 : picture.depthClearedTo,
      hasVertexArray: !this.made.createVertexArray || Boolean(this.vertexArray), ...readSwitches(gl),
    };
    for (const nth of chosen) picture.draws.push({ ...draw, instance: nth - before - 1 });
    if (name === "drawArrays" && hasTriangles) this.joinable = draw;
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
    return JSON.stringify(this.picture.draws.map(draw => [draw.uniforms, draw.attributes]));
  }

  async take(slider) {
    const size = [this.context.drawingBufferWidth, this.context.drawingBufferHeight], { pictures, started } = this;
    return { ...this.picture, size, pictures, started, slider, pixels: await readPixels(this.gl, ...size) };
  }

  summary() {
    const { failure, notFound, switchedOn, takes, made, context: { canvas } } = this;
    return {
      ...this.gl.getContextAttributes(), setup: this.setup ?? this.calls, failure, notFound, switchedOn, takes, made,
      refusals: [...this.refusals.values()], cssSize: [canvas.clientWidth, canvas.clientHeight],
      isRunning: elapsed() - this.picture.clock < 400,
    };
  }
}

const realGetContext = HTMLCanvasElement.prototype.getContext;
HTMLCanvasElement.prototype.getContext = function (kind, wishes) {
  if (!/^(experimental-webgl|webgl2?)$/.test(kind)) return realGetContext.call(this, kind, wishes);
  const context = realGetContext.call(this, kind, { ...wishes, antialias: false, preserveDrawingBuffer: true });
  if (context && !recorders.has(this)) recorders.set(this, new Recorder(context, wishes?.preserveDrawingBuffer));
  lacksWebGL = !recorders.size;
  return context;
};
