// What the screens share. All text is set as text, never as HTML.

/** @import {Verdict} from "./api.js" */

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 */
export function element(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) {
    throw new TypeError(`The page has no ${type.name} ${id}.`);
  }
  return found;
}

/** @param {string} id */
export const part = (id) => element(id, HTMLElement);

/** @param {string} id */
export const button = (id) => element(id, HTMLButtonElement);

/**
 * @param {string} id
 * @param {string} text
 */
export function write(id, text) {
  part(id).textContent = text;
}

/**
 * @param {keyof HTMLElementTagNameMap} tag
 * @param {object} properties
 * @param {(Node | string)[]} children
 */
export function make(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * Shows one screen, and puts the keyboard's focus on a part of it: by default, its heading.
 * @param {string} id
 * @param {string} [focus]
 */
export function show(id, focus) {
  for (const section of document.querySelectorAll("section")) {
    section.hidden = section.id !== id;
  }
  write("notice", "");
  (focus ? part(focus) : part(id).querySelector("h1"))?.focus();
}

/**
 * @param {string} id
 * @param {string} text
 * @param {"" | "good" | "bad" | "answer"} [tone]
 */
export function status(id, text, tone = "") {
  Object.assign(part(id), { textContent: text, className: `status ${tone}` });
  if (tone === "bad") {
    part(id).scrollIntoView({ block: "nearest" });
  }
}

/** @param {unknown} error */
export const messageOf = (error) => error instanceof Error ? error.message : String(error);

/**
 * Makes a handler that ignores a second press while it works, and whose failure is shown.
 * @param {() => unknown} act
 */
export function action(act) {
  let busy = false;
  return async (/** @type {Event} */ event) => {
    event.preventDefault();
    if (busy) {
      return;
    }
    busy = true;
    try {
      await act();
    } catch (error) {
      write("notice", messageOf(error));
    } finally {
      busy = false;
    }
  };
}

/**
 * Draws a take's response or, without one, its waveform.
 * @param {Verdict} verdict
 * @param {number} seconds
 */
export function draw({ response, waveform }, seconds) {
  let path, captions;
  if (response) {
    const top = Math.max(...response), span = 60; // dB
    const height = (/** @type {number} */ gain) => 10 + 85 * Math.min((top - gain) / span, 1);
    path = "M" + response.map((gain, i) => `${100 * i / (response.length - 1)} ${height(gain)}`).join("L");
    const highest = Math.round(2 ** ((response.length - 1) / 3) / 8);
    captions = ["125 Hz", `Response of the last take, over ${span} dB`, `${highest} kHz`];
  } else {
    const top = Math.max(...waveform, 0.01);
    const bar = (/** @type {number} */ peak) => `${49.5 - 45 * peak / top}v${1 + 90 * peak / top}`;
    path = waveform.map((peak, i) => `M${100 * (i + 0.5) / waveform.length} ${bar(peak)}`).join("");
    captions = ["0 s", "Waveform of the last take", `${seconds.toFixed(1)} s`];
  }
  element("curve", SVGPathElement).setAttribute("d", path);
  ["from", "caption", "to"].forEach((id, i) => write(id, captions[i]));
  part("picture").hidden = false;
}
