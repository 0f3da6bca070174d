// Runs on the audio thread, and passes on each block of the microphone's two channels.
registerProcessor("capture", class extends AudioWorkletProcessor {
  /**
   * @param {Float32Array[][]} inputs
   * @param {Float32Array[][]} outputs
   */
  process([channels], [[output]]) {
    // After half a minute of exact zeros, Chromium leaves the sound card's clock for a timer, and loses samples.
    output.fill(1e-12);
    const silence = new Float32Array(128);
    this.port.postMessage([channels[0] ?? silence, channels[1] ?? channels[0] ?? silence]);
    return true;
  }
});
