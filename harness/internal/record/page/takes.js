// The screen on which takes are recorded, for a study or to be identified.

import { ask, fetchProbe } from "./api.js";
import { recordFor, recordProbe, recordTyping } from "./tasks.js";
import { action, button, draw, element, messageOf, part, show, status, write } from "./view.js";

/** @import {Decision, Overview, Setup, Step, Take} from "./api.js" */
/** @import {SoundCheck} from "./check.js" */
/** @import {Headset} from "./headset.js" */

const field = element("typed", HTMLTextAreaElement);
const elapsed = element("elapsed", HTMLProgressElement);

/** Is in sessionStorage while a take is under way, so that the page can say what a reload has cost. */
export const underWay = "take under way";

/** @param {Setup} setup */
function instruction({ task, phrase, seconds }) {
  const length = `${Number(seconds.toFixed(1))} s`;
  if (phrase) {
    return "Press Start. Whenever the box says “Type now”, type this in your usual way, without corrections " +
      "or Enter. The box hides what you type.";
  }
  return {
    probe: `Press Start. Stay still and quiet while the sound plays, for ${length}.`,
    typing: `Press Start, and type freely for ${length}. The keys are stored, so write nothing private.`,
    prompt: `Press Start, and do this when the page says “Now”. You have ${length}.`,
  }[task];
}

/** @param {Decision} decision */
function answer({ user, claim, accepted, reason, simulated }) {
  const refused = claim ? `Not accepted as ${claim}` : "Not recognised";
  const why = reason === "silence" ? "far quieter than the users’ takes" : reason; // it was not silent
  const remarks = (why ? `: ${why}` : "") + (simulated ? " (simulated model)" : "");
  return (accepted ? `This is ${user}` : refused) + remarks;
}

export class Takes {
  /** The participant, or empty. */
  #user = "";
  /** @type {Step | null} The take that is due. */
  #step = null;
  #session = 0;
  #run = new AbortController();
  /** @type {Take | undefined} */
  #last;

  /**
   * @param {Setup} setup
   * @param {SoundCheck} check
   * @param {(session: number) => void} onSessionEnd
   */
  constructor(setup, check, onSessionEnd) {
    this.setup = setup;
    this.check = check;
    write("instruction", instruction(setup));
    field.hidden = setup.task !== "typing";
    field.classList.toggle("unseen", setup.phrase !== "");
    field.onblur = () => this.interrupt(); // releases would go unseen
    field.onpaste = field.ondrop = (/** @type {Event} */ event) => event.preventDefault();
    button("start").onclick = action(() => this.#isDue() ? this.#record() : onSessionEnd(this.#session));
    button("halt").onclick = () => this.interrupt();
    button("replay").onclick = () => this.#replay();
  }

  /**
   * @param {string} user
   * @param {Overview} [overview] there is none for a model
   */
  begin(user, overview) {
    this.#user = user;
    this.#session = overview?.participants.find((p) => p.code === user)?.next?.session ?? 0;
    part("picture").hidden = button("replay").hidden = true;
    status("take-status", "");
    this.#follow(overview);
    show("take", "start");
  }

  interrupt() {
    this.#run.abort();
  }

  #isDue() {
    return this.setup.live || this.#step?.session === this.#session;
  }

  /** @param {Overview} [overview] */
  #follow(overview) {
    const { setup } = this, step = this.#step = overview?.participants.find((p) => p.code === this.#user)?.next ?? null;
    const due = this.#isDue();
    let place = setup.live ? "Who is it?" : `Session ${this.#session} is complete`;
    if (step && due) {
      place = `Session ${step.session} of ${setup.sessions}, ` +
        `take\u00a0${step.take}\u00a0of\u00a0${overview?.perSession}`;
    }
    write("place", place);
    write("conditions", step && due ? step.conditions.map((c) => `${c.Name}: ${c.Value}`).join(", ") : "");
    write("cue", due ? setup.phrase || (step?.prompt ?? setup.prompts?.[0] ?? "") : "");
    write("start", due ? "Start" : "Continue");
    part("instruction").hidden = elapsed.hidden = !due;
    field.hidden = !due || setup.task !== "typing";
  }

  /** Records one take or, for a phrase, one after another until something needs attention. */
  async #record() {
    const { headset } = this.check, buttons = ["start", "replay", "recheck"].map(button);
    if (!headset) {
      return;
    }
    headset.hush();
    status("take-status", "");
    Object.assign(field, { disabled: false, readOnly: true });
    (field.hidden ? part("place") : field).focus();
    buttons.forEach((b) => b.disabled = true);
    button("halt").hidden = false;
    this.#run = new AbortController();
    try {
      while (await this.#take(headset)) {
        this.#run.signal.throwIfAborted();
      }
    } catch (error) {
      const stopped = this.#run.signal.aborted && error === this.#run.signal.reason;
      status("take-status", stopped ? "Stopped. Press Start to go on." : messageOf(error), stopped ? "" : "bad");
    } finally {
      sessionStorage.removeItem(underWay);
      buttons.forEach((b) => b.disabled = false);
      button("halt").hidden = true;
      // Someone who is still typing free text must not start the next take with a space.
      part(this.setup.task === "typing" && !this.setup.phrase ? "place" : "start").focus();
      Object.assign(field, { disabled: true, placeholder: "" });
    }
  }

  /**
   * @param {Headset} headset
   * @returns {Promise<boolean>} whether the next take follows by itself
   */
  async #take(headset) {
    const place = { user: this.#user, session: this.#step?.session, take: this.#step?.take };
    const conditions = part("conditions").textContent;
    const take = this.#last = await this.#capture(headset);
    const sent = this.check.send("takes", headset, take, place);
    const { verdict, overview, decision } = await sent.catch(async (error) => {
      await ask("state").then((state) => this.#follow(state.overview), () => {}); // the first error says more
      const cost = error.cause ? "This take may be lost. " : "This take was not saved. ";
      throw new Error((this.setup.live ? "" : cost) + messageOf(error));
    });
    this.#follow(overview);
    draw(verdict, take.channels[0].length / headset.rate);
    button("replay").hidden = false;
    if (verdict.reason) {
      status("take-status", `${verdict.advice} Please try again.`, "bad");
      return verdict.reason === "mistyped";
    }
    if (decision) {
      status("take-status", answer(decision), "answer");
      return false;
    }
    const changed = this.#isDue() && conditions !== part("conditions").textContent;
    const change = changed ? " The condition changes now: see above." : "";
    status("take-status", `Take ${place.take} is saved.${change}`, "good");
    return this.setup.phrase !== "" && this.#isDue() && !changed;
  }

  /** @param {Headset} headset */
  async #capture(headset) {
    const { task, phrase, seconds } = this.setup, over = new AbortController();
    const run = {
      headset,
      signal: AbortSignal.any([this.#run.signal, over.signal]),
      onProgress: (/** @type {number} */ share) => elapsed.value = share,
      onBegin() {
        part("take").classList.add("recording");
        Object.assign(field, { readOnly: false, placeholder: "Type now. Esc stops." });
        if (task !== "typing") {
          status("take-status", task === "probe" ? "Recording. Esc stops." : "Now", task === "probe" ? "" : "answer");
        }
      },
    };
    sessionStorage.setItem(underWay, "yes");
    try {
      if (task === "probe") {
        return await recordProbe(run, await fetchProbe(headset.rate, false), this.check.volume);
      }
      return await (task === "typing" ? recordTyping(run, field, phrase, seconds) : recordFor(run, seconds));
    } finally {
      over.abort();
      headset.hush();
      headset.keepFrom = Infinity;
      elapsed.value = 0;
      part("take").classList.remove("recording");
      Object.assign(field, { value: "", readOnly: true, placeholder: "Wait…" });
    }
  }

  /** Plays the last take, no louder than the probe was played. */
  #replay() {
    if (this.#last) {
      const peak = this.#last.channels[0].reduce((most, sample) => Math.max(most, Math.abs(sample)), 0.01);
      this.check.headset?.play(this.#last.channels, this.check.volume + 20 * Math.log10(0.3 / peak));
    }
  }
}
