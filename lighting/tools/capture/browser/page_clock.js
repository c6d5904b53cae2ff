// Takes over the page's clocks, timers and animation frames, before its own scripts run.
const realTimeout = setTimeout.bind(window), realNow = performance.now.bind(performance);
const sleep = milliseconds => new Promise(resolve => realTimeout(resolve, milliseconds));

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
  const every = Math.max(Number(delay) || 0, 4);
  const run = typeof action === "function" ? () => action(...given) : () => window.eval(action);
  timers.set(++lastId, { run, due: timerNow + every, every, repeats });
  return lastId;
};
window.setTimeout = addTimer(false);
window.setInterval = addTimer(true);
window.clearTimeout = window.clearInterval = id => { timers.delete(id); };

// Images and fetches under way. No frame begins before they end, or our patience does.
const loads = new Set(), patienceEnds = sleep(PATIENCE_MS);
let hasLoadedSinceTick = false;

function waitFor(promise) {
  const load = Promise.race([promise, patienceEnds]).catch(() => {}).then(() => loads.delete(load));
  loads.add(load);
  hasLoadedSinceTick = true;
}

const loadOf = target => new Promise(resolve => {
  for (const ending of ["load", "error", "abort", "timeout"]) target.addEventListener(ending, resolve);
});

const { fetch: realFetch } = window, { send: realSend } = XMLHttpRequest.prototype;
window.fetch = async (...given) => {
  const reply = realFetch(...given);
  waitFor(reply.then(response => response.clone().arrayBuffer()));
  return reply;
};
XMLHttpRequest.prototype.send = function (body) {
  waitFor(loadOf(this));
  realSend.call(this, body);
};
const imageSource = Object.getOwnPropertyDescriptor(HTMLImageElement.prototype, "src");
Object.defineProperty(HTMLImageElement.prototype, "src", { ...imageSource, set(address) {
  if (this.loading !== "lazy") waitFor(loadOf(this));
  imageSource.set.call(this, address);
} });

function attempt(action) {
  try { action(); } catch (error) { reportError(error); }
}

async function tick(timePasses = true) {
  while (loads.size) {
    await Promise.all(loads);
    await sleep(10);  // for the page to decode what came, and to ask for more
  }
  hasLoadedSinceTick = false;
  if (timePasses) frame++;
  timerNow += 1000 / 60;
  showPictures();
  for (const [id, timer] of [...timers].sort(([, a], [, b]) => a.due - b.due)) {
    while (timers.has(id) && timer.due <= timerNow + 1e-6) {
      if (timer.repeats) timer.due += timer.every; else timers.delete(id);
      showPictures();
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
