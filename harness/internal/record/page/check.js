// The sound check. It owns the headset, with which all takes are then recorded.

import { ask, fetchProbe } from "./api.js";
import { canChooseOutput, Headset } from "./headset.js";
import { recordFor, recordProbe } from "./tasks.js";
import { action, button, element, messageOf, part, show, status, write } from "./view.js";

/** @import {Setup, Take, Usual} from "./api.js" */

const microphone = element("microphone", HTMLSelectElement);
const output = element("output", HTMLSelectElement);
const slider = element("volume", HTMLInputElement);

const help = {
  probe: "Put the headset on, and press Test. The sound starts quietly. " +
    "Raise the volume step by step, and only as far as is comfortable.",
  typing: "Press Test, and type a few keys when the page says so. These are not stored.",
  prompt: "Press Test, and then make a sound as you will in the takes. It is not stored.",
};

export class SoundCheck {
  /** @type {Headset | undefined} */
  headset;
  /** @type {Usual} */
  #usual = {};
  #testing = new AbortController();
  #opening = Promise.resolve();

  /**
   * @param {Setup} setup
   * @param {(event: Event) => void} onPassed
   * @param {(fault: string) => void} onFault
   */
  constructor(setup, onPassed, onFault) {
    this.task = setup.task;
    this.onFault = onFault;
    write("check-help", help[setup.task]);
    part("playing").hidden = setup.task !== "probe";
    microphone.onchange = output.onchange = () => this.#open();
    slider.oninput = () => this.#reset();
    button("test").onclick = action(() => this.#test());
    button("checked").onclick = onPassed;
    setInterval(() => {
      if (!part("check").hidden) {
        element("level", HTMLMeterElement).value = this.headset?.level ?? -120;
      }
    }, 100);
  }

  /** In dB, at most 0. */
  get volume() {
    return this.task === "probe" ? slider.valueAsNumber : 0;
  }

  /**
   * @param {Usual} usual how earlier takes were recorded
   * @param {boolean} newcomer whether other ears may be listening now
   */
  begin(usual, newcomer) {
    this.#usual = usual;
    if (newcomer) {
      slider.value = slider.defaultValue;
    }
    show("check", "test");
    void this.#open();
  }

  /** Lets go of the microphone. */
  end() {
    this.#testing.abort();
    this.#opening = this.#opening.then(() => this.headset?.close());
  }

  /**
   * Sends a take, with all that is known of the devices.
   * @param {string} path
   * @param {Headset} headset
   * @param {Take} take
   * @param {object} [place]
   */
  async send(path, headset, { channels, lag, keys, text }, place) {
    await headset.checkPlugs();
    if (headset.fault) {
      throw new Error(headset.fault);
    }
    return ask(path, {
      ...place, lag, keys, text, channels: channels.length, rate: headset.rate, volume: this.volume,
      microphone: headset.track.label, output: this.task === "probe" ? output.selectedOptions[0]?.text : "",
      processing: headset.processing, browser: navigator.userAgent,
    }, channels);
  }

  #open() {
    this.end();
    this.#reset();
    const chosen = [microphone.value, output.value]; // an opening that is under way will rewrite the lists
    this.#opening = this.#opening.then(async () => {
      const present = (await navigator.mediaDevices.enumerateDevices()).map((device) => device.deviceId);
      const [from, to] = chosen.map((id) => present.includes(id) && id !== "default" ? id : "");
      const headset = this.headset = await Headset.open(from, to, this.onFault);
      list(microphone, headset.devices, "audioinput", headset.track.getSettings().deviceId);
      list(output, canChooseOutput ? headset.devices : [], "audiooutput", to);
      this.#compare();
    }).catch((error) => status("check-status", messageOf(error), "bad"));
    return this.#opening;
  }

  /** Any change needs a new test. */
  #reset() {
    this.#testing.abort();
    this.#offer(false);
    status("check-status", "");
    write("volume-text", decibels(this.volume));
    slider.ariaValueText = decibels(this.volume);
    this.#compare();
  }

  /** @param {boolean} passed */
  #offer(passed) {
    button("checked").hidden = !passed;
    button("test").classList.toggle("main", !passed);
  }

  /** A system can tell users apart by their devices and volumes, so all should have the same. */
  #compare() {
    const { microphone: name, rate, volume } = this.#usual, others = [];
    if (this.headset && name && (name !== this.headset.track.label || Number(rate) !== this.headset.rate)) {
      others.push(`the microphone “${name}” at ${rate} Hz`);
    }
    if (volume && Number(volume) !== this.volume) {
      others.push(`a volume of ${decibels(Number(volume))}`);
    }
    write("usual", others.length > 0 ? `Earlier takes had ${others.join(" and ")}. Use the same if you can.` : "");
  }

  async #test() {
    await this.#opening;
    if (!this.headset || this.headset.fault) {
      await this.#open();
    }
    const { headset } = this;
    if (!headset || headset.fault) {
      return;
    }
    this.#reset();
    const { signal } = this.#testing = new AbortController();
    const now = { probe: "Listening…", typing: "Type now…", prompt: "Make a sound now…" }[this.task];
    const run = { headset, signal, onBegin: () => status("check-status", now), onProgress() {} };
    status("check-status", "Wait…");
    try {
      part("check").querySelector("h1")?.focus(); // so that a typed space presses no button
      await headset.context.resume();
      await headset.until(() => headset.received > headset.rate, signal); // a device stutters as it starts
      const take = this.task === "probe"
        ? await recordProbe(run, await fetchProbe(headset.rate, true), this.volume)
        : await recordFor(run, 3);
      const { verdict } = await this.send("check", headset, take);
      signal.throwIfAborted();
      status("check-status", verdict.advice || "The sound is good.", verdict.reason ? "bad" : "good");
      this.#offer(!verdict.reason);
      button(verdict.reason ? "test" : "checked").focus();
    } catch (error) {
      if (!signal.aborted) {
        status("check-status", messageOf(error), "bad");
        button("test").focus();
      }
    } finally {
      headset.hush();
      headset.keepFrom = Infinity;
    }
  }

  /** Stops a test at once. */
  interrupt() {
    this.#testing.abort();
    if (!part("check").hidden && button("checked").hidden) {
      status("check-status", "");
      button("test").focus();
    }
  }
}

/** @param {number} value */
const decibels = (value) => `${value} dB`.replace("-", "−");

/**
 * @param {HTMLSelectElement} select
 * @param {MediaDeviceInfo[]} devices
 * @param {MediaDeviceKind} kind
 * @param {string | undefined} chosen
 */
function list(select, devices, kind, chosen) {
  const options = devices.filter((device) => device.kind === kind)
    .map(({ label, deviceId }) => new Option(label, deviceId, false, deviceId === chosen));
  select.replaceChildren(...options.length > 0 ? options : [new Option("As set in the system", "")]);
}
