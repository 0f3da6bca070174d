// The server's requests and answers. Addresses are relative, so each carries the page's secret.

/**
 * @typedef {{Name: string, Value: string}} Label
 * @typedef {{session: number, take: number, conditions: Label[], prompt: string}} Step
 * @typedef {{code: string, done: number, rejected: number, last: string, next: Step | null}} Participant
 * @typedef {{microphone?: string, rate?: string, volume?: string}} Usual
 * @typedef {{participants: Participant[], perSession: number, usual: Usual | null}} Overview
 * @typedef {{reason: string, advice: string, response: number[] | null, waveform: number[]}} Verdict
 * @typedef {{user: string, claim?: string, accepted: boolean, reason?: string, simulated?: boolean}} Decision
 * @typedef {{key: string, down: number, up: number | null}} Key
 * @typedef {{channels: Float32Array<ArrayBuffer>[], lag: number, keys?: Key[], text?: string}} Take
 */

/**
 * @typedef {object} Setup
 * @property {string} title
 * @property {boolean} live
 * @property {"probe" | "typing" | "prompt"} task
 * @property {string} phrase
 * @property {string[] | null} prompts
 * @property {number} seconds the longest that a take lasts
 * @property {number} sessions
 * @property {string} between
 * @property {string} consent
 * @property {{Name: string, Value: string[]}[] | null} ask
 * @property {string} volume
 */

/** @typedef {{setup: Setup, overview: Overview, user: string, verdict: Verdict, decision?: Decision}} Answer */

/**
 * @param {string} path
 * @param {BodyInit} [body]
 */
async function request(path, body) {
  const response = await fetch(path, body === undefined ? {} : { method: "POST", body }).catch((cause) => {
    throw new Error("earmark does not answer. Start it again, and open the new address.", { cause });
  });
  if (!response.ok) {
    const isJSON = response.headers.get("Content-Type") === "application/json";
    throw new Error(isJSON ? (await response.json()).error : await response.text());
  }
  return response;
}

/**
 * Gets the path or, given fields, posts them and any samples.
 * @param {string} path
 * @param {object} [fields]
 * @param {Float32Array<ArrayBuffer>[]} [channels]
 * @returns {Promise<Answer>}
 */
export async function ask(path, fields, channels = []) {
  return (await request(path, fields && new Blob([JSON.stringify(fields), "\n", ...channels]))).json();
}

/**
 * @param {number} rate
 * @param {boolean} trial whether it is for a sound check
 */
export async function fetchProbe(rate, trial) {
  return new Float32Array(await (await request(`probe?rate=${rate}${trial ? "&trial" : ""}`)).arrayBuffer());
}
