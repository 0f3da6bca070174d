// Runs on the audio thread, and passes on each block of the microphone's two channels.
registerProcessor("capture", class extends AudioWorkletProcessor {
  /** @param {Float32Array[][]} inputs */
  process([channels]) {
    const silence = new Float32Array(128);
    this.port.postMessage([channels[0] ?? silence, channels[1] ?? channels[0] ?? silence]);
    return true;
  }
});
