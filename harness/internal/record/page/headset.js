// The microphone and the output. Time is counted in samples received, since the browser's audio clock can stall.

const processing = /** @type {const} */ (["echoCancellation", "noiseSuppression", "autoGainControl"]);

/** @typedef {{start: number, arrived: number, channels: Float32Array[]}} Block `arrived` is by the page's clock */

/** @type {Record<string, string>} */
const refusals = {
  NotAllowedError: "The browser may not use the microphone. Allow it beside the address, and test again.",
  NotFoundError: "There is no microphone. Plug one in, and test again.",
  OverconstrainedError: "That microphone has gone. Plug it in or choose another, and test again.",
  NotReadableError: "The microphone cannot be opened. Close other programs that use it, and test again.",
};

export const canChooseOutput = "setSinkId" in AudioContext.prototype;

export class Headset {
  /** @type {Block[]} */
  #blocks = [];
  /** @type {AudioBufferSourceNode | undefined} */
  #playing;
  /** Samples so far. */
  received = 0;
  /** Samples are kept from here on, and otherwise for two seconds. */
  keepFrom = Infinity;
  /** Why it can no longer be used, or empty. */
  fault = "";

  /**
   * @param {string} microphone a device's id, or empty for the system's choice
   * @param {string} output likewise
   * @param {(fault: string) => void} onFault
   */
  static async open(microphone, output, onFault) {
    const stream = await navigator.mediaDevices.getUserMedia({
      audio: {
        ...Object.fromEntries(processing.map((name) => [name, false])),
        channelCount: { ideal: 2 },
        deviceId: microphone ? { exact: microphone } : undefined,
      },
    }).catch((error) => {
      throw new Error(refusals[error.name] ?? error.message);
    });
    const [track] = stream.getAudioTracks();
    try {
      // Long buffers keep a busy computer from losing samples.
      const options = { sampleRate: track.getSettings().sampleRate, latencyHint: 0.085, sinkId: output };
      const context = new AudioContext(options);
      await context.audioWorklet.addModule("capture.js");
      return new Headset(stream, context, await navigator.mediaDevices.enumerateDevices(), onFault);
    } catch (error) {
      track.stop();
      throw error;
    }
  }

  /**
   * @param {MediaStream} stream
   * @param {AudioContext} context
   * @param {MediaDeviceInfo[]} devices
   * @param {(fault: string) => void} onFault
   */
  constructor(stream, context, devices, onFault) {
    this.track = stream.getAudioTracks()[0];
    this.context = context;
    this.devices = devices;
    this.rate = context.sampleRate;
    this.source = context.createMediaStreamSource(stream); // Firefox drops a source that nothing refers to
    const capture = new AudioWorkletNode(context, "capture", { channelCount: 2, channelCountMode: "explicit" });
    this.source.connect(capture).connect(context.destination); // its output cannot be heard
    capture.port.onmessage = (event) => this.#receive(event.data);
    this.onFault = onFault;
    this.track.onended = navigator.mediaDevices.ondevicechange = () => this.checkPlugs();
  }

  /** Fails if a device has gone. A system may then go on with another one, and send no event. */
  async checkPlugs() {
    const now = await navigator.mediaDevices.enumerateDevices();
    const stays = (/** @type {MediaDeviceInfo} */ was) => (
      now.some((is) => is.deviceId === was.deviceId && is.label === was.label)
    );
    if (!this.fault && (this.track.readyState === "ended" || !this.devices.every(stays))) {
      this.close();
      this.fault = "A microphone or headset was unplugged or changed.";
      this.onFault(this.fault);
    }
  }

  /** @param {Float32Array[]} channels */
  #receive(channels) {
    this.#blocks.push({ start: this.received, arrived: performance.now(), channels });
    this.received += channels[0].length;
    while (this.#blocks[0].start < Math.min(this.keepFrom, this.received) - 2 * this.rate) {
      this.#blocks.shift();
    }
  }

  close() {
    if (!this.fault) {
      this.fault = "The microphone was closed.";
      this.track.stop();
      void this.context.close();
    }
  }

  /** What the browser does to the sound although it was asked not to. */
  get processing() {
    return processing.filter((name) => this.track.getSettings()[name]);
  }

  /** The latest peak, in dB against full scale. */
  get level() {
    const peaks = this.#blocks.slice(-64).flatMap((block) => block.channels.map((c) => Math.max(...c.map(Math.abs))));
    return 20 * Math.log10(Math.max(1e-6, ...peaks));
  }

  /** @param {number} seconds */
  samples(seconds) {
    return Math.round(seconds * this.rate);
  }

  /**
   * The sample that was being taken at a time of the page's clock. Blocks arrive late by varying amounts,
   * so the one that was least late sets the clock.
   * @param {number} time in ms, as are the others
   * @param {number} since the earliest arrival that counts
   * @param {number} until the latest
   */
  sampleAt(time, since, until) {
    let sample = -Infinity;
    for (const block of this.#blocks) {
      if (block.arrived >= since && block.arrived <= until) {
        sample = Math.max(sample, block.start + (time - block.arrived) / 1000 * this.rate);
      }
    }
    if (sample === -Infinity) {
      throw new Error("The microphone stopped for a moment.");
    }
    return sample;
  }

  /**
   * Waits until something holds. It throws if the signal aborts, or the microphone fails.
   * @param {() => boolean} holds
   * @param {AbortSignal} signal
   */
  async until(holds, signal) {
    let seen = this.received, idle = 0;
    do {
      await new Promise((resolve) => setTimeout(resolve, 20));
      idle = this.received === seen ? idle + 1 : 0;
      seen = this.received;
      signal.throwIfAborted();
      if (this.fault || idle > 250) {
        throw new Error(this.fault || "The microphone sends nothing. Do the sound check again.");
      }
    } while (!holds());
  }

  /**
   * Returns the samples between two counts. Two equal channels are one.
   * @param {number} from
   * @param {number} to
   */
  cut(from, to) {
    const [left, right] = [0, 1].map((channel) => {
      const samples = new Float32Array(to - from);
      for (const { start, channels } of this.#blocks) {
        const part = channels[channel].subarray(Math.max(from - start, 0), Math.max(to - start, 0));
        if (part.length > 0) {
          samples.set(part, Math.max(start - from, 0));
        }
      }
      return samples;
    });
    return left.every((sample, i) => sample === right[i]) ? [left] : [left, right];
  }

  /**
   * Plays a sound in place of any other.
   * @param {Float32Array<ArrayBuffer>[]} channels
   * @param {number} decibels
   * @param {number} [delay] in seconds
   */
  play(channels, decibels, delay = 0) {
    this.hush();
    const buffer = this.context.createBuffer(channels.length, channels[0].length, this.rate);
    channels.forEach((samples, channel) => buffer.copyToChannel(samples, channel));
    this.#playing = new AudioBufferSourceNode(this.context, { buffer });
    const volume = new GainNode(this.context, { gain: 10 ** (decibels / 20) });
    this.#playing.connect(volume).connect(this.context.destination);
    // A start between two samples would be interpolated, which dulls the high frequencies.
    this.#playing.start(this.samples(this.context.currentTime + delay) / this.rate);
  }

  hush() {
    this.#playing?.stop();
  }
}
