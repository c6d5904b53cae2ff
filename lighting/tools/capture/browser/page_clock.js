// Runs before a page's own scripts. It takes over the page's clocks, timers and animation frames.
const realTimeout = setTimeout.bind(window);

// EPOCH is a whole number of both lessons' cycles, for pages that use Date as it is.
const EPOCH = 1742112828000;
let frame = 0;  // by the clock that the page can read, which stands still while it loads
let timerNow = 0;  // timers run while it loads too
const elapsed = () => frame * 1000 / 60;
const dateNow = () => EPOCH + Math.round(elapsed());
Date.now = dateNow;
window.Date = new Proxy(Date, {
  construct: (real, given, target) => Reflect.construct(real, given.length ? given : [dateNow()], target),
});
performance.now = elapsed;

const callbacks = new Map(), timers = new Map();
let lastId = 0;
window.requestAnimationFrame = window.webkitRequestAnimationFrame = callback => {
  callbacks.set(++lastId, callback);
  return lastId;
};
window.cancelAnimationFrame = id => { callbacks.delete(id); };

const addTimer = repeats => (action, delay, ...given) => {
  const every = Math.max(+delay || 0, 4);
  const run = typeof action === "function" ? () => action(...given) : () => (0, eval)(action);
  timers.set(++lastId, { run, due: timerNow + every, every: repeats && every });
  return lastId;
};
window.setTimeout = addTimer(false);
window.setInterval = addTimer(true);
window.clearTimeout = window.clearInterval = id => { timers.delete(id); };

function attempt(action) {
  try { action(); } catch (error) { reportError(error); }
}

async function tick(timePasses = true) {
  frame += timePasses;
  timerNow += 1000 / 60;
  for (const recorder of recorders.values()) recorder.beginFrame();
  for (const [id, timer] of [...timers].sort(([, a], [, b]) => a.due - b.due)) {
    while (timers.has(id) && timer.due <= timerNow + 1e-6) {
      if (timer.every) timer.due += timer.every; else timers.delete(id);
      for (const recorder of recorders.values()) recorder.beginFrame();
      attempt(timer.run);
    }
  }
  for (const [id, callback] of [...callbacks]) {
    if (callbacks.delete(id)) attempt(() => callback(elapsed()));
  }
  await new Promise(resolve => {  // lets the page's promises run, without a real timer's 4 ms
    const channel = new MessageChannel();
    channel.port1.onmessage = resolve;
    channel.port2.postMessage(0);
  });
}
