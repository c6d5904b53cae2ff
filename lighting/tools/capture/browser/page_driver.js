// What browser.py calls: wait for a picture, start each canvas turning, and take its frames.
const MOST_TRIES = 6;
const SWITCHES = "input[type=checkbox], [role=switch], [role=checkbox]";
const BUTTONS = "button, input[type=button], [role=button]";

// The recorders of canvases in the page, or of those in one element.
const within = root => [...document.querySelectorAll("canvas")]
  .filter(canvas => recorders.has(canvas) && (root ?? document).contains(canvas))
  .map(canvas => recorders.get(canvas));

// Never a link, a button that submits a form, or a switch that only wraps another.
const controls = mayPress => [...document.querySelectorAll(mayPress ? `${SWITCHES}, ${BUTTONS}` : SWITCHES)]
  .filter(one => !one.disabled && !one.closest("a[href]") && !(one.form && /submit|reset/.test(one.type)))
  .filter(one => !one.querySelector(SWITCHES));

// Those that share the smallest part of the page with the canvas; then switches; then the closest.
function nearestFirst(canvas, candidates) {
  const box = canvas.getBoundingClientRect();
  const rank = control => {
    let levels = 0, shown = control;
    for (let node = canvas; !node.contains(control); node = node.parentElement) levels++;
    while (!shown.getClientRects().length && shown.parentElement) shown = shown.parentElement;
    const { x, y } = shown.getBoundingClientRect();
    const gap = Math.hypot(Math.max(box.left - x, x - box.right, 0), Math.max(box.top - y, y - box.bottom, 0));
    return levels * 1e7 + !control.matches(SWITCHES) * 1e6 + gap;
  };
  return [...candidates].sort((a, b) => rank(a) - rank(b)).slice(0, MOST_TRIES);
}

async function moves(recorder) {
  const poses = new Set(), before = recorder.pictures;
  for (let ticks = 0; ticks < 30 && poses.size < 2 && recorder.pictures < before + 4; ticks++) {
    await tick();
    if (recorder.pictures > before) poses.add(recorder.pose);
  }
  return poses.size > 1;
}

function click(control) {
  const stay = event => event.preventDefault();
  const submit = HTMLFormElement.prototype.submit;
  HTMLFormElement.prototype.submit = () => {};
  addEventListener("submit", stay, true);
  window.navigation?.addEventListener("navigate", stay);
  for (const recorder of recorders.values()) recorder.beginFrame();
  control.click();
  removeEventListener("submit", stay, true);
  HTMLFormElement.prototype.submit = submit;
}

// Returns whether a control that did not help has left its mark, so that a reload is needed.
async function start(recorder, mayPress, spoilers) {
  if (recorder.turns = await moves(recorder)) return false;
  const all = controls(mayPress), pose = recorder.pose;
  const untried = all.filter((control, number) => !spoilers.includes(number) && !control.lightingHelped);
  for (const control of nearestFirst(recorder.gl.canvas, untried)) {
    const started = { clock: elapsed(), pictures: recorder.pictures };
    click(control);
    if (recorder.turns = await moves(recorder)) {
      const words = (control.closest("label") ?? control).innerText || control.parentElement.innerText;
      Object.assign(recorder, { started, switchedOn: (words || "").trim().split("\n")[0].slice(0, 30) || "a switch" });
      control.lightingHelped = true;
      return false;
    }
    click(control);
    await tick();
    if (recorder.pose !== pose) return spoilers.push(all.indexOf(control)), true;
  }
  return false;
}

Object.defineProperty(window, "lightingCapture", { value: {
  // Runs timers and animation frames, with time standing still, until each canvas has a picture.
  async status(root) {
    const waiting = () => !within(root).length || within(root).some(one => !one.pictures && !one.failure);
    if (waiting()) await tick(false);
    return { canvases: within(root).length, ready: !waiting(), gaveUp };
  },

  async uniforms(root) {
    return within(root).map(recorder => recorder.draws.at(-1)?.uniforms ?? []);
  },

  async run(root, frames, mayPress, spoilers) {
    const found = within(root);
    for (const recorder of found) recorder.takes = [recorder.take()];
    for (const recorder of found) {
      if (!recorder.failure && await start(recorder, mayPress, spoilers)) return JSON.stringify({ spoilers });
    }
    const turning = found.filter(recorder => recorder.turns), first = frame < frames[1] ? 0 : frame;
    for (const number of turning.length ? frames.slice(1) : []) {
      reading = false;
      while (frame < first + number - 1) await tick();
      reading = true;
      const before = turning.map(recorder => recorder.pictures);
      for (let ticks = 0; ticks < 30 && turning.some((one, i) => one.pictures === before[i]); ticks++) await tick();
      for (const recorder of turning) recorder.takes.push(recorder.take());
    }
    return JSON.stringify({ canvases: found.map(recorder => recorder.summary()), gaveUp });
  },
} });
