// What visit.py calls: wait for a picture, start each canvas turning, and take its frames.
const MAX_SWITCHES = 6, MAX_SLIDERS = 24;  // that are tried for a canvas
const MAX_IDLE_TICKS = 30;  // without a picture, before a canvas is taken to stand still
const SLIDES = [0.1, 0.35, 0.7], MAX_SLIDES = 8;  // shares of a slider's range: one pose may hide a mistake by chance
const SWITCHES = "input[type=checkbox], [role=switch], [role=checkbox]";
const BUTTONS = "button, input[type=button], [role=button]";

let hasError = false;
for (const kind of ["error", "unhandledrejection"]) addEventListener(kind, () => { hasError = true; });
const isOutOfTime = () => realNow() > 2 * PATIENCE_MS;

// The recorders of canvases in the page, or of those in one element.
const within = root => [...document.querySelectorAll("canvas")]
  .filter(canvas => recorders.has(canvas) && (root ?? document).contains(canvas))
  .map(canvas => recorders.get(canvas));

// Never a link, a button that submits a form, or a switch that only wraps another.
const controls = selector => [...document.querySelectorAll(selector)]
  .filter(one => !one.disabled && !one.closest("a[href]") && !(one.form && /submit|reset/.test(one.type)))
  .filter(one => !one.querySelector(SWITCHES));

function nameOf(control) {
  const words = (control.labels?.[0] ?? control).innerText || control.getAttribute("aria-label") || control.id;
  return (words || control.parentElement.innerText.trim() || control.type || "").trim().split("\n")[0].slice(0, 30);
}

// Those that share the smallest part of the page with the canvas; then switches; then the closest.
function nearestFirst(canvas, candidates) {
  const box = canvas.getBoundingClientRect();
  const ranked = candidates.map(control => {
    let levels = 0, shown = control;
    for (let node = canvas; !node.contains(control); node = node.parentElement) levels++;
    while (!shown.getClientRects().length && shown.parentElement) shown = shown.parentElement;
    const { x, y } = shown.getBoundingClientRect();
    const gap = Math.hypot(Math.max(box.left - x, x - box.right, 0), Math.max(box.top - y, y - box.bottom, 0));
    return { control, levels, isSwitch: control.matches(SWITCHES), gap };
  });
  return ranked.sort((a, b) => a.levels - b.levels || b.isSwitch - a.isSwitch || a.gap - b.gap).map(one => one.control);
}

// Acts as the reader would, but stays on the page.
function operate(action) {
  const stay = event => event.preventDefault();
  HTMLFormElement.prototype.submit = () => {};
  addEventListener("submit", stay, true);
  window.navigation?.addEventListener("navigate", stay);
  showPictures();
  action();
}

async function nextPicture(waiting) {
  const before = new Map(waiting.map(one => [one, one.pictures]));
  const isWaiting = () => waiting.some(one => one.pictures === before.get(one));
  for (let ticks = 0; ticks < MAX_IDLE_TICKS && isWaiting(); ticks++) await tick();
}

async function moves(recorder) {
  const poses = new Set();
  for (let looks = 0; looks < 4 && poses.size < 2 && !isOutOfTime(); looks++) {
    const before = recorder.pictures;
    await nextPicture([recorder]);
    if (recorder.pictures === before) break;
    poses.add(recorder.pose);
  }
  return poses.size > 1;
}

// Returns the number of a control that did not help and cannot be put back, so that a reload is needed.
async function switchOn(recorder, all, useless) {
  const pose = recorder.pose, hasDrawn = recorder.pictures > 0;
  const untried = all.filter(control => !within().some(one => one.control === control));
  for (const control of nearestFirst(recorder.context.canvas, untried).slice(0, MAX_SWITCHES)) {
    if (useless.includes(all.indexOf(control)) || realNow() > PATIENCE_MS) continue;
    const started = { clock: elapsed(), pictures: recorder.pictures };
    hasError = false;
    operate(() => control.click());
    recorder.turns = await moves(recorder);
    const isFirstOrLastPicture = recorder.pose !== pose && (!hasDrawn || hasError);
    if (recorder.turns || isFirstOrLastPicture) {
      Object.assign(recorder, { started, control, switchedOn: nameOf(control) });
      return;
    }
    operate(() => control.click());
    await tick();
    if (hasError || recorder.pose !== pose) return all.indexOf(control);
  }
}

async function slide(recorder, slider, value) {
  operate(() => {
    slider.value = value;
    for (const kind of ["input", "change"]) slider.dispatchEvent(new Event(kind, { bubbles: true }));
  });
  await nextPicture([recorder]);
}

// One at a time, and only those that change a matrix: others give no new pose.
async function takeSliders(recorder) {
  const isMatrix = uniform => !uniform.value || uniform.value.length >= 9;  // a block's member may be one
  const matrices = () => JSON.stringify(recorder.picture.draws.map(draw => draw.uniforms.filter(isMatrix)));
  const before = matrices(), { drawCalls } = recorder.picture;
  const sliders = new Set(nearestFirst(recorder.context.canvas, controls("input[type=range]")).slice(0, MAX_SLIDERS));
  for (const share of SLIDES) {
    for (const slider of sliders) {
      const isPutBack = matrices() === before && recorder.picture.drawCalls === drawCalls;
      if (!isPutBack || recorder.takes.length > MAX_SLIDES || isOutOfTime()) return;
      const value = Number(slider.value), low = Number(slider.min || 0), high = Number(slider.max || 100);
      const further = value + Math.max(share * (high - low), slider.step === "any" ? 0 : Number(slider.step || 1));
      await slide(recorder, slider, further <= high ? further : low + further - high);
      if (matrices() === before) sliders.delete(slider);
      else recorder.takes.push(await recorder.take({ name: nameOf(slider), value: slider.value }));
      await slide(recorder, slider, value);
    }
  }
}

async function takeStill(recorder) {
  recorder.started = { clock: elapsed(), pictures: recorder.pictures };
  recorder.takes = [await recorder.take()];
}

async function takeFrames(turning, frames) {
  const first = frame < frames[1] ? 0 : frame;
  for (const number of frames.slice(1)) {
    reading = false;
    while (frame < first + number - 1 && !isOutOfTime()) await tick();
    reading = true;
    await nextPicture(turning);
    for (const recorder of turning) recorder.takes.push(await recorder.take());
    if (isOutOfTime()) return;
  }
}

Object.defineProperty(window, "lightingCapture", { value: {
  tick,
  click: control => operate(() => control.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true }))),

  // Runs timers and animation frames, with time standing still, until each canvas has a picture.
  async waitForPictures(root, graceMs) {
    let deadline = realNow() + PATIENCE_MS;
    const isWaiting = () => !within(root).length || within(root).some(one => !one.pictures && !one.failure);
    for (let ticks = 1; (isWaiting() || hasLoadedSinceTick) && !lacksWebGL && realNow() < deadline; ticks++) {
      await tick(false);
      if (ticks % 5 === 0) await sleep(5);
      // It is unlikely to recover from an error, and a canvas may be waiting for a switch.
      if (hasError || within(root).length) deadline = Math.min(deadline, realNow() + graceMs);
    }
    return within(root).map(recorder => recorder.picture.draws.at(-1)?.uniforms.filter(one => one.value) ?? []);
  },

  async run(root, { frames, mayPress, movesSliders, useless }) {
    const found = within(root), all = controls(mayPress ? `${SWITCHES}, ${BUTTONS}` : SWITCHES);
    for (const recorder of found) recorder.takes = [await recorder.take()];
    for (const recorder of found) {
      recorder.turns = await moves(recorder);
      if (recorder.turns || recorder.failure) continue;
      await takeStill(recorder);  // with all that has loaded meanwhile, and before any switch is tried
      const spoilt = await switchOn(recorder, all, useless);
      if (spoilt !== undefined) return JSON.stringify({ spoilt });
      if (recorder.control && !recorder.turns) await takeStill(recorder);
    }
    const turning = found.filter(recorder => recorder.turns);
    if (turning.length) await takeFrames(turning, frames);
    const canvases = found.map(recorder => recorder.summary());
    addEventListener("error", event => event.preventDefault());  // what a slider breaks is not held against the page
    for (const recorder of found) {
      if (movesSliders && !recorder.turns && recorder.pictures) await takeSliders(recorder);
    }
    const hasControls = Boolean(document.querySelector("input, button, select"));
    return JSON.stringify({ canvases, texts: [...texts.keys()], lacksWebGL, hasControls });
  },
} });
