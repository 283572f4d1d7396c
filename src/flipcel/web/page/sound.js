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
    document.addEventListener("visibilitychange", () => {
      this.#context?.[document.hidden ? "suspend" : "resume"]();
      for (const voice of this.#voices) document.hidden ? catchUp(voice) : (voice.since = performance.now());
    });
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

  async start(id, path, read, loop, maxVoices, volume, pitch, paused) {
    const voice = { id, loop, volume, speed: paused ? 0 : pitch, position: 0, since: performance.now() };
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

  change(id, volume, pitch, paused, stopped) {
    const voice = this.#byId.get(id);
    if (!voice) return;
    if (stopped) return this.#end(voice);
    catchUp(voice);
    Object.assign(voice, { volume, speed: paused ? 0 : pitch });
    if (voice.gain) this.#follow(voice);
  }

  silence() {
    for (const voice of this.#voices) this.#end(voice);
  }

  #unlock() {
    this.#context ??= new AudioContext();
    this.#context.resume();
    // What was asked for earlier joins in where it would be by now.
    for (const voice of this.#voices) {
      if (voice.buffer && !voice.gain) this.#sound(voice, voice.loop ? 0 : catchUp(voice));
    }
  }

  #sound(voice, offset) {
    if (offset >= voice.buffer.duration) return this.#end(voice);
    Object.assign(voice, { position: offset, since: performance.now() });
    voice.gain = new GainNode(this.#context, { gain: voice.volume });
    voice.gain.connect(this.#context.destination);
    this.#follow(voice);
  }

  // A source plays only once, so a pause drops it, and a new one goes on from there.
  #follow(voice) {
    voice.gain.gain.value = voice.volume;
    if (!voice.speed) return drop(voice);
    if (!voice.source) {
      const { buffer, loop, position } = voice;
      voice.source = new AudioBufferSourceNode(this.#context, { buffer, loop });
      voice.source.connect(voice.gain);
      voice.source.onended = () => this.#end(voice);
      voice.source.start(0, loop ? position % buffer.duration : position);
    }
    voice.source.playbackRate.value = voice.speed;
  }

  #end(voice) {
    if (this.#voices.delete(voice)) drop(voice);
    if (this.#byId.get(voice.id) === voice) this.#byId.delete(voice.id);
  }
}

// Bring the seconds that a voice has played up to now, and return them.
function catchUp(voice) {
  const now = performance.now();
  voice.position += (voice.speed * (now - voice.since)) / 1000;
  voice.since = now;
  return voice.position;
}

function drop(voice) {
  if (!voice.source) return;
  voice.source.onended = null;
  voice.source.stop();
  voice.source = null;
}
