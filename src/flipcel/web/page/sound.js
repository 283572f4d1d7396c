// Playing sounds through Web Audio. Browsers allow none before the first click or key.

export class Speaker {
  #decoder = new OfflineAudioContext(1, 1, 48000);
  #samples = new Map();
  #voices = new Set();
  #byId = new Map();
  #context;
  #report;

  constructor(report) {
    this.#report = report;
    for (const type of ["keydown", "pointerdown", "pointerup"]) addEventListener(type, () => this.#unlock(), true);
    document.addEventListener("visibilitychange", () => this.#context?.[document.hidden ? "suspend" : "resume"]());
  }

  // A file that cannot be decoded matters only if it is played.
  preload(files, suffixes) {
    const sounds = [...files].filter(([path]) => suffixes.some((suffix) => path.toLowerCase().endsWith(suffix)));
    return Promise.allSettled(sounds.map(([path, bytes]) => this.#decode(path, bytes)));
  }

  #decode(path, bytes) {
    this.#samples.set(path, this.#decoder.decodeAudioData(bytes.slice().buffer));
    return this.#samples.get(path);
  }

  async start(id, path, read, volume, loop, maxVoices) {
    const voice = { id, volume, loop, asked: performance.now() };
    this.#voices.add(voice);
    this.#byId.set(id, voice);
    if (this.#voices.size > maxVoices) this.#end([...this.#voices].find((each) => !each.loop) ?? voice);
    try {
      voice.buffer = await (this.#samples.get(path) ?? this.#decode(path, read()));
    } catch {
      return this.#report("failed", `${path}: this browser cannot play it; save it again as WAV or MP3`);
    }
    if (this.#context && this.#voices.has(voice)) this.#sound(voice, 0);
  }

  change(id, volume, stopped) {
    const voice = this.#byId.get(id);
    if (!voice) return;
    voice.volume = volume;
    if (voice.gain) voice.gain.gain.value = volume;
    if (stopped) this.#end(voice);
  }

  silence() {
    for (const voice of this.#voices) this.#end(voice);
  }

  #unlock() {
    this.#context ??= new AudioContext();
    this.#context.resume();
    // What was asked for earlier joins in where it would be by now.
    for (const voice of this.#voices) {
      if (voice.buffer && !voice.source) this.#sound(voice, voice.loop ? 0 : (performance.now() - voice.asked) / 1000);
    }
  }

  #sound(voice, offset) {
    if (offset >= voice.buffer.duration) return this.#end(voice);
    voice.gain = new GainNode(this.#context, { gain: voice.volume });
    voice.source = new AudioBufferSourceNode(this.#context, { buffer: voice.buffer, loop: voice.loop });
    voice.source.connect(voice.gain).connect(this.#context.destination);
    voice.source.onended = () => this.#end(voice);
    voice.source.start(0, offset);
  }

  #end(voice) {
    if (this.#voices.delete(voice)) voice.source?.stop();
    if (this.#byId.get(voice.id) === voice) this.#byId.delete(voice.id);
  }
}
