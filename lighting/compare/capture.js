// Runs before a page's own scripts. It takes over the clock and records every WebGL call.
(() => {
  const MAX_CALLS = 200000;
  const realFrame = requestAnimationFrame.bind(window);
  const realTimeout = setTimeout.bind(window);
  const recorders = new Map();  // by canvas
  const failures = [];

  // The clock. EPOCH is a whole number of both lessons' cycles, for pages that use Date as it is.
  const EPOCH = 1742112828000;
  let frame = 0;
  const elapsed = () => frame * 1000 / 60;
  const dateNow = () => EPOCH + Math.round(elapsed());
  Date.now = dateNow;
  window.Date = new Proxy(Date, {
    construct: (real, given, target) => Reflect.construct(real, given.length ? given : [dateNow()], target),
  });
  performance.now = elapsed;

  const callbacks = new Map();
  let lastId = 0;
  window.requestAnimationFrame = window.webkitRequestAnimationFrame = callback => {
    callbacks.set(++lastId, callback);
    return lastId;
  };
  window.cancelAnimationFrame = id => { callbacks.delete(id); };

  async function tick() {
    for (const recorder of recorders.values()) recorder.beginFrame();
    for (const [id, callback] of [...callbacks]) {
      if (!callbacks.delete(id)) continue;
      try { callback(elapsed()); } catch (error) { reportError(error); }
    }
    await new Promise(resolve => {  // lets the page's promises run, without setTimeout's 4 ms
      const channel = new MessageChannel();
      channel.port1.onmessage = resolve;
      channel.port2.postMessage(0);
    });
  }

  // Which arguments are enums, and which of those are draw modes: small numbers have many names.
  const ENUMS = {
    createShader: [0], getShaderParameter: [1], getProgramParameter: [1], getParameter: [0],
    bindBuffer: [0], bufferData: [0, 2], bufferSubData: [0], vertexAttribPointer: [2],
    enable: [0], disable: [0], depthFunc: [0], cullFace: [0], drawElements: [2],
  };
  const MODES = ["POINTS", "LINES", "LINE_LOOP", "LINE_STRIP", "TRIANGLES", "TRIANGLE_STRIP", "TRIANGLE_FAN"];
  const CLEAR_BITS = ["COLOR_BUFFER_BIT", "DEPTH_BUFFER_BIT", "STENCIL_BUFFER_BIT"];

  class Recorder {
    calls = [];
    frameStart = 0;  // where in `calls` the last animation frame began
    draws = 0;
    shown = false;
    names = new Set();  // of attributes and uniforms
    labels = new WeakMap();  // of objects and locations
    created = {};
    attributes = [];
    enums = new Map();
    real = {};

    constructor(gl, preserves) {
      Object.assign(this, { gl, preserves, firstSize: [gl.drawingBufferWidth, gl.drawingBufferHeight] });
      for (const name in gl) {
        if (/^[A-Z]/.test(name)) this.enums.set(gl[name], name);
        if (typeof gl[name] !== "function") continue;
        this.real[name] = gl[name].bind(gl);
        gl[name] = (...given) => this.call(name, given);
      }
    }

    beginFrame() {
      this.frameStart = this.calls.length;
      this.shown = true;
    }

    call(name, given) {
      if (this.calls.length > MAX_CALLS) {
        failures.push(`the page never stops: it made over ${MAX_CALLS} WebGL calls`);
        throw new Error("too many WebGL calls");
      }
      const draws = name === "drawArrays" || name === "drawElements";
      if (draws || name === "clear") this.clearIfShown();
      const result = this.real[name](...given);
      this.learn(name, given, result);
      this.calls.push([name, ...given.map((value, place) => this.describe(name, value, place, given))]);
      this.draws += draws;
      return result;
    }

    // We keep the drawing buffer so as to read it, and so must clear it when the browser would.
    clearIfShown() {
      const { gl, real } = this;
      if (this.shown && !this.preserves && !real.getParameter(gl.FRAMEBUFFER_BINDING)) {
        const colour = real.getParameter(gl.COLOR_CLEAR_VALUE);
        real.clearColor(0, 0, 0, 0);
        real.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT | gl.STENCIL_BUFFER_BIT);
        real.clearColor(...colour);
      }
      this.shown = false;
      this.awaitsShowing ||= realFrame(() => Object.assign(this, { shown: true, awaitsShowing: 0 }));
    }

    learn(name, [object, text], result) {
      const { gl, real } = this;
      if (name.startsWith("create") && result) {
        const kind = name.slice(6).toLowerCase();
        this.labels.set(result, kind + (this.created[kind] = (this.created[kind] ?? 0) + 1));
      } else if (name === "getUniformLocation" || name === "getAttribLocation") {
        this.names.add(String(text));
        if (result instanceof WebGLUniformLocation) this.labels.set(result, String(text));
      } else if (name === "compileShader" && !real.getShaderParameter(object, gl.COMPILE_STATUS)) {
        const stage = real.getShaderParameter(object, gl.SHADER_TYPE) === gl.VERTEX_SHADER ? "vertex" : "fragment";
        failures.push(`the page's ${stage} shader does not compile: ${real.getShaderInfoLog(object)}`);
      } else if (name === "linkProgram" && !real.getProgramParameter(object, gl.LINK_STATUS)) {
        failures.push(`the page's shaders do not link: ${real.getProgramInfoLog(object)}`);
      } else if (name === "linkProgram") {
        for (let i = 0; i < real.getProgramParameter(object, gl.ACTIVE_UNIFORMS); i++) {
          this.names.add(real.getActiveUniform(object, i).name);
        }
        for (let i = 0; i < real.getProgramParameter(object, gl.ACTIVE_ATTRIBUTES); i++) {
          const attribute = real.getActiveAttrib(object, i).name;
          this.names.add(attribute);
          this.attributes[real.getAttribLocation(object, attribute)] = attribute;
        }
      }
    }

    describe(name, value, place, given) {
      if (name === "shaderSource" && place === 1) return "<source>";
      if (name === "clear") return CLEAR_BITS.filter(bit => value & this.gl[bit]).join("|");
      if (/^draw(Arrays|Elements)$/.test(name) && place === 0) return MODES[value] ?? value;
      if (/vertexAttrib/i.test(name) && place === 0) return this.attributes[value] ?? null;
      if (ENUMS[name]?.includes(place)) return this.enums.get(value) ?? value;
      if ((name === "bufferData" && place === 1) || (name === "bufferSubData" && place === 2)) {
        return describeBytes(value, given[0] === this.gl.ARRAY_BUFFER);
      }
      if (typeof value !== "object" || value === null) return value;
      if (this.labels.has(value)) return this.labels.get(value);
      return value.length <= 64 ? Array.from(value, Number) : `<${value.constructor?.name}>`;
    }

    async take() {
      const { gl, real, frameStart } = this;
      const size = [gl.drawingBufferWidth, gl.drawingBufferHeight];
      const pixels = new Uint8Array(size[0] * size[1] * 4);
      real.readPixels(0, 0, ...size, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
      const calls = this.calls.splice(0);
      this.frameStart = 0;
      const url = await new Promise(resolve => {
        const reader = new FileReader();
        reader.onload = () => resolve(reader.result);
        reader.readAsDataURL(new Blob([pixels]));
      });
      return JSON.stringify({
        size, calls, frameStart, firstSize: this.firstSize, names: [...this.names],
        pixels: url.slice(url.indexOf(",") + 1),
      });
    }
  }

  // What GL will read: vertices as 32-bit floats, whatever array they came in.
  function describeBytes(data, isVertices) {
    const isBytes = ArrayBuffer.isView(data) || data instanceof ArrayBuffer;
    const { buffer = data, byteOffset = 0, byteLength } = isBytes ? data : new ArrayBuffer(Math.min(+data || 0, 1e7));
    const bytes = isBytes ? buffer.slice(byteOffset, byteOffset + byteLength) : new ArrayBuffer(byteLength);
    const width = isVertices ? 4 : Math.min(data?.BYTES_PER_ELEMENT ?? 1, 4);
    const Kind = isVertices ? Float32Array : { 1: Uint8Array, 2: Uint16Array, 4: Uint32Array }[width];
    const values = Array.from(new Kind(bytes, 0, Math.floor(byteLength / width)));
    return { dtype: isVertices ? "f4" : `u${width}`, values };
  }

  const realGetContext = HTMLCanvasElement.prototype.getContext;
  HTMLCanvasElement.prototype.getContext = function (kind, wishes) {
    if (!/webgl/.test(kind)) return realGetContext.call(this, kind, wishes);
    const gl = realGetContext.call(this, kind, { ...wishes, antialias: false, preserveDrawingBuffer: true });
    if (gl && !recorders.has(this)) recorders.set(this, new Recorder(gl, wishes?.preserveDrawingBuffer));
    if (!gl && !recorders.has(this)) failures.push("the browser could not give the page a WebGL context");
    return gl;
  };

  // The recorders of canvases in the page, or of those in one element.
  const within = root => [...document.querySelectorAll("canvas")]
    .filter(canvas => recorders.has(canvas) && (root ?? document).contains(canvas))
    .map(canvas => recorders.get(canvas));

  Object.defineProperty(window, "lightingCapture", { value: {
    // Runs animation frames, with time standing still, for as long as nothing has been drawn.
    async status(root) {
      if (!within(root).some(recorder => recorder.draws)) await tick();
      return { draws: within(root).map(recorder => recorder.draws), failure: failures[0] };
    },
    take: root => within(root)[0].take(),
    async runTo(root, lastFrame) {
      const [recorder] = within(root), draws = recorder.draws;
      if (lastFrame === 0) await tick();
      while (frame < lastFrame) { frame++; await tick(); }
      // A page that draws on a timer needs real time to catch up with the clock.
      if (recorder.draws === draws) await new Promise(resolve => realTimeout(resolve, 60));
      return recorder.take();
    },
  } });
})();
