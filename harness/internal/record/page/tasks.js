// How one take of each task is recorded.

/** @import {Key, Take} from "./api.js" */
/** @import {Headset} from "./headset.js" */

/**
 * @typedef {object} Run
 * @property {Headset} headset
 * @property {AbortSignal} signal
 * @property {() => void} onBegin is called when the participant may begin
 * @property {(share: number) => void} onProgress
 */

const settling = 0.4; // seconds in which the sound of the start button dies away
const lead = 0.3; // seconds of quiet at the start of a take
const tail = 0.45; // seconds after the last key
const reach = 2000; // ms around a key in which the two clocks are compared

/**
 * @param {Run} run
 * @param {number} seconds
 * @param {boolean} [shown] whether the progress follows it
 */
async function wait({ headset, signal, onProgress }, seconds, shown = false) {
  const from = headset.received, length = headset.samples(seconds);
  await headset.until(() => {
    if (shown) {
      onProgress((headset.received - from) / length);
    }
    return headset.received >= from + length;
  }, signal);
}

/**
 * Ends a take that began at a time of the page's clock.
 * @param {Headset} headset
 * @param {number} began in ms
 * @returns {Take & {inTake: (time: number) => number}} `inTake` turns such a time into ms from the first sample
 */
function finish(headset, began) {
  // What was lost before the take must not count. Within the reach, a sound card's clock drifts too little to matter.
  const sampleAt = (/** @type {number} */ time) => headset.sampleAt(time, Math.max(began, time - reach), time + reach);
  const ended = performance.now(), first = sampleAt(began), from = Math.max(Math.round(first), 0);
  const lag = (ended - began) / 1000 - (headset.sampleAt(ended, ended - 500, ended) - first) / headset.rate;
  const inTake = (/** @type {number} */ time) => (sampleAt(time) - from) / headset.rate * 1000;
  return { channels: headset.cut(from, headset.received), lag, inTake };
}

/**
 * @param {Run} run
 * @param {Float32Array<ArrayBuffer>} probe
 * @param {number} volume in dB
 * @returns {Promise<Take>}
 */
export async function recordProbe(run, probe, volume) {
  const { headset } = run, wayBack = 0.6 + (headset.context.outputLatency || 0);
  await wait(run, settling);
  const began = performance.now();
  headset.keepFrom = headset.received;
  headset.play([probe], volume, lead);
  run.onBegin();
  await wait(run, lead + probe.length / headset.rate + wayBack, true);
  return finish(headset, began);
}

/**
 * @param {Run} run
 * @param {number} seconds
 */
export async function recordFor(run, seconds) {
  await wait(run, settling);
  const began = performance.now();
  run.headset.keepFrom = run.headset.received;
  await wait(run, lead);
  run.onBegin();
  await wait(run, seconds, true);
  return finish(run.headset, began);
}

/**
 * Logs the keys that go to a field, until the signal aborts. Their times are those of the page's clock.
 * @param {HTMLTextAreaElement} field
 * @param {AbortSignal} signal
 */
function logKeys(field, signal) {
  const log = { keys: /** @type {Key[]} */ ([]), held: /** @type {Map<string, Key>} */ (new Map()), last: 0 };
  field.addEventListener("keydown", (event) => {
    if (!event.repeat && event.key !== "Unidentified") { // which is all that a phone's keyboard says
      const key = { key: event.key, down: event.timeStamp, up: null };
      log.keys.push(key);
      log.held.set(event.code, key);
    }
    log.last = event.timeStamp;
  }, { signal });
  field.addEventListener("keyup", (event) => {
    const key = log.held.get(event.code);
    if (key) {
      key.up = log.last = event.timeStamp;
      log.held.delete(event.code);
    }
  }, { signal });
  field.addEventListener("input", (event) => log.last = event.timeStamp, { signal });
  return log;
}

/**
 * Records free text for some seconds or, given a phrase, from its first key to its last.
 * @param {Run} run its signal must abort once the take is over, which ends the log
 * @param {HTMLTextAreaElement} field
 * @param {string} phrase
 * @param {number} seconds
 * @returns {Promise<Take>}
 */
export async function recordTyping(run, field, phrase, seconds) {
  const { headset, signal } = run;
  let log = logKeys(field, AbortSignal.abort());
  const begin = () => {
    log = logKeys(field, signal);
    run.onBegin();
  };
  let take;
  if (phrase) {
    begin();
    await headset.until(() => log.last > 0, signal);
    const began = (log.keys[0]?.down ?? log.last) - 1000 * lead;
    headset.keepFrom = headset.received;
    await headset.until(() => {
      const complete = field.value.length >= phrase.length && log.held.size === 0;
      run.onProgress(field.value.length / phrase.length);
      return performance.now() > Math.min(log.last + 1000 * (complete ? tail : 3), began + 1000 * seconds);
    }, signal);
    take = finish(headset, began);
  } else {
    take = await recordFor({ ...run, onBegin: begin }, seconds);
  }
  const { inTake } = take;
  const keys = log.keys.map(({ key, down, up }) => (
    { key, down: inTake(down), up: up === null ? null : Math.max(inTake(up), inTake(down)) }
  ));
  return { ...take, keys, text: phrase && field.value };
}
