// Playing sounds through Web Audio. Browsers allow none before the first click or key.

const TYPES = { R: "audio/wav", O: "audio/ogg" }; // By a file's first byte. Safari plays no blob without a type.
const SPARE_PLAYERS = 3;

export class Speaker {
  #decoder = new OfflineAudioContext(1, 1, 48000);
  #samples = new Map();
  #addresses = new Map();
  #voices = new Set();
  #byId = new Map();
  #players = [];
  #held = false;
  #context;
  #report;

  constructor(report) {
    this.#report = report;
    for (const type of ["keydown", "pointerdown", "pointerup"]) addEventListener(type, () => this.#unlock(), true);
    document.addEventListener("visibilitychange", () => this.hold(document.hidden));
  }

  // Stop all sound while the game waits, or go on.
  hold(held) {
    if (held === this.#held) return;
    this.#held = held;
    this.#context?.[held ? "suspend" : "resume"]();
    for (const voice of this.#voices) {
      held ? catchUp(voice) : (voice.since = performance.now());
      if (voice.player) this.#follow(voice);
    }
  }

  // Short files are decoded ahead, so that they start at once. One that cannot be decoded matters only if it is played.
  preload(files, suffixes, isShort) {
    const sounds = [...files].filter(([path]) => suffixes.some((suffix) => path.toLowerCase().endsWith(suffix)));
    for (const [path, bytes] of sounds) {
      this.#samples.delete(path);
      this.#keep(path, bytes);
    }
    return Promise.allSettled(sounds.filter(([path]) => isShort(path)).map(([path, bytes]) => this.#decode(path, bytes)));
  }

  #keep(path, bytes) {
    const type = TYPES[String.fromCharCode(bytes[0])] ?? "audio/mpeg";
    this.#addresses.set(path, URL.createObjectURL(new Blob([bytes], { type })));
    return this.#addresses.get(path);
  }

  #decode(path, bytes) {
    this.#samples.set(path, this.#decoder.decodeAudioData(bytes.slice().buffer));
    return this.#samples.get(path);
  }

  // A sound that `streams` is played by an audio element, which never holds all of it decoded.
  async start(id, path, read, loop, streams, duration) {
    const voice = { id, path, loop, duration, speed: 0, position: 0, since: performance.now() };
    this.#voices.add(voice);
    this.#byId.set(id, voice);
    try {
      if (streams) voice.address = await (this.#addresses.get(path) ?? this.#keep(path, read()));
      else voice.buffer = await (this.#samples.get(path) ?? this.#decode(path, read()));
    } catch {
      return this.#refuse(voice);
    }
    if (this.#context && this.#voices.has(voice)) this.#sound(voice, 0);
    // Nothing can be heard yet, so nothing else would end it.
    else for (const each of this.#voices) if (!each.gain && !each.loop && catchUp(each) > each.duration) this.#end(each);
  }

  change(id, level, left, right, speed, stopped) {
    const voice = this.#byId.get(id);
    if (!voice) return;
    if (stopped) return this.#end(voice);
    catchUp(voice);
    Object.assign(voice, { level, balance: [left, right], speed });
    if (voice.gain) this.#follow(voice);
  }

  silence() {
    for (const voice of this.#voices) this.#end(voice);
  }

  #refuse(voice) {
    this.#report("failed", `${voice.path}: this browser cannot play it; save it again as WAV or MP3`);
  }

  #unlock() {
    if (navigator.userActivation?.hasBeenActive === false) return; // As after Shift. Sounds would pile up unheard.
    this.#context ??= new AudioContext();
    this.#context.resume();
    // An iPhone lets an audio element start by itself only if it was once loaded within a tap.
    while (this.#players.length < SPARE_PLAYERS) this.#players.push(this.#newPlayer());
    for (const player of this.#players) player.mediaElement.load();
    // What was asked for earlier joins in where it would be by now.
    for (const voice of this.#voices) {
      if (voice.player) this.#follow(voice);
      else if ((voice.buffer || voice.address) && !voice.gain) this.#sound(voice, voice.loop ? 0 : catchUp(voice));
    }
  }

  #newPlayer() {
    return this.#context.createMediaElementSource(Object.assign(new Audio(), { preservesPitch: false }));
  }

  #sound(voice, offset) {
    if (offset >= voice.duration) return this.#end(voice);
    // As the default kind of sound, it would be muted by an iPhone's ringer switch.
    if (navigator.audioSession) navigator.audioSession.type = "playback";
    const context = this.#context;
    Object.assign(voice, { position: offset, since: performance.now() });
    voice.gain = new GainNode(context, { channelCount: 2, channelCountMode: "explicit" });
    // StereoPannerNode would make one side louder, where a window only turns the other down.
    const splitter = voice.gain.connect(context.createChannelSplitter(2)), merger = context.createChannelMerger(2);
    voice.sides = [0, 1].map((side) => splitter.connect(context.createGain(), side));
    voice.sides.forEach((gain, side) => gain.connect(merger, 0, side));
    merger.connect(context.destination);
    if (voice.address) {
      voice.player = this.#players.pop() ?? this.#newPlayer();
      voice.player.connect(voice.gain);
      const ends = { onended: () => this.#end(voice), onerror: () => this.#refuse(voice) };
      Object.assign(voice.player.mediaElement, { src: voice.address, loop: voice.loop, currentTime: offset, ...ends });
    }
    this.#follow(voice);
  }

  #follow(voice) {
    voice.gain.gain.value = voice.level;
    voice.sides.forEach((side, at) => (side.gain.value = voice.balance[at]));
    voice.player ? followElement(voice.player.mediaElement, this.#held ? 0 : voice.speed) : this.#followBuffer(voice);
  }

  // A source plays only once, so a pause drops it, and a new one goes on from there.
  #followBuffer(voice) {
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
    if (!this.#voices.delete(voice)) return;
    if (this.#byId.get(voice.id) === voice) this.#byId.delete(voice.id);
    drop(voice);
    if (voice.player) {
      const element = Object.assign(voice.player.mediaElement, { onended: null, onerror: null });
      element.removeAttribute("src");
      element.load();
      voice.player.disconnect();
      this.#players.push(voice.player);
    }
  }
}

function followElement(element, speed) {
  if (!speed) return element.pause();
  if (element.playbackRate !== speed) element.playbackRate = speed;
  if (element.paused && !element.ended) element.play().catch(() => {}); // If it is not allowed yet, the next tap asks again.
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
