"""One built game in Chromium. Starting Python takes seconds, so the tests share its page."""

import json
import re
import shutil
import zlib
from pathlib import Path

import numpy as np
import options_screen
import page_scenes
import pytest
from hand_lists import noise
from pages import NO_WEBGL, opened_tab, pixels_of, static_host
from PIL import Image
from support import PATIENCE
from tones import tone

import flipcel as fc
import flipcel.examples
from flipcel.hosts.headless import Headless
from flipcel.hosts.loop import Game

ART = Path(flipcel.examples.__file__).parent / "art"
TITLE = '</title></script><script>window.hacked = 1</script>"&amp; ü'
SCRIPT = "ga'me #1 ü.py"
IMAGES = ["soft.png", "photo.jpg", "soft.webp", "moving.gif", "moving.webp", "moving.png", "soft.tga", "deep.png"]
GAME = f"""
import zlib
import numpy as np
import flipcel as fc
from page_scenes import scene

stage = scene("hard")
stage.title = {TITLE!r}
seen, act = [], None
packed = "laser.wav", "hum.wav", "tune.wav", *{IMAGES}

def update(dt):
    seen.append((dt, stage.keys.pressed("space"), stage.pointer.pressed))
    if act:
        act()

fc.run(stage, update)
"""
TWO_FRAMES = "new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)))"
HEAR = """
window.started = [];
const start = AudioBufferSourceNode.prototype.start;
AudioBufferSourceNode.prototype.start = function (...when) {
  started.push(this);
  this.addEventListener("ended", () => (this.over = true));
  start.apply(this, when);
};
// All that reaches the speakers also reaches a meter for each side.
const connect = AudioNode.prototype.connect;
let splitter, meters = [];
AudioNode.prototype.connect = function (node, ...ends) {
  if (node instanceof AudioDestinationNode) {
    if (!splitter) {
      splitter = this.context.createChannelSplitter(2);
      meters = [0, 1].map((side) => splitter.connect(this.context.createAnalyser(), side));
    }
    connect.call(this, splitter);
  }
  return connect.call(this, node, ...ends);
};
window.levels = () => meters.map((meter) => {
  const samples = new Float32Array(meter.fftSize);
  meter.getFloatTimeDomainData(samples);
  return samples.map(Math.abs).sort()[samples.length / 2] * 32768;
});
window.decoded = [];
const decode = BaseAudioContext.prototype.decodeAudioData;
BaseAudioContext.prototype.decodeAudioData = function (bytes) {
  decoded.push(bytes.byteLength);
  return decode.call(this, bytes);
};
navigator.audioSession = { type: "auto" };
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("game")
    (folder / SCRIPT).write_text(GAME, "utf-8")
    for file in page_scenes.__file__, ART / "laser.wav":
        shutil.copy(file, folder)
    tone(folder / "hum.wav")
    tone(folder / "tune.wav", 11)
    first, second = map(Image.fromarray, np.random.default_rng(0).integers(0, 256, (2, 20, 30, 4), np.uint8))
    for name in IMAGES:
        more = {"save_all": True, "append_images": [second], "duration": 50} if "moving" in name else {}
        first.convert("RGB" if "jpg" in name else "RGBA").save(folder / name, **more)
    Image.fromarray(np.asarray(first).view(np.uint16)[:, :, 0]).save(folder / "deep.png")
    return folder


@pytest.fixture(scope="module")
def files(builder, folder):
    return builder.common | builder.page(folder / SCRIPT).files


@pytest.fixture(scope="module")
def host(files):
    with static_host(files) as address:
        yield address


@pytest.fixture(scope="module")
def webgl_tab(browser, host):
    with opened_tab(browser, f"{host}index.html", scripts=[HEAR], has_touch=True) as tab:
        yield tab


@pytest.fixture(scope="module")
def canvas_tab(browser, host):
    with opened_tab(browser, f"{host}index.html", scripts=[NO_WEBGL], device_scale_factor=1.25) as tab:
        yield tab


def restarted(tab, size=(160, 120)):
    tab.resize(*size)
    tab.page.evaluate("flipcel.host.start()")
    tab.step()
    return tab


@pytest.fixture
def tab(webgl_tab):
    return restarted(webgl_tab)


def test_it_asks_for_nothing_outside_its_folder(tab, host):
    assert tab.state == "running"
    assert len(tab.requests) > 10
    assert all(url.startswith(host) for url in tab.requests)


def test_long_clips_keep_time_where_integers_have_32_bits(tab):
    code = """
import flipcel as fc, numpy as np
sheet = fc.Sheet([np.full((2, 2, 4), 255 - each, np.uint8) for each in range(4)])
sheet.add_clip("slow", ms=[2001, 2000, 100, 100], repeat=1)
other, shown = fc.Stage(8, 8), []
other.add_many(sheet, "slow", x=[1, 2], y=[1, 2])
sprite = other.add(sheet, "slow", realtime=True)
sprite.on("finish", lambda *_: shown.append("finish"))
for seconds in 2, 0.001, 2, 0.1, 0.099, 0.001:
    other.advance(seconds)
    shown.append(sprite.frame)
shown"""
    assert tab.python(code) == [0, 1, 2, 3, 3, "finish", 3]


def test_the_title_stays_text(tab):
    assert tab.page.title() == TITLE
    assert tab.page.evaluate("window.hacked") is None


@pytest.mark.parametrize(("kind", "tolerance"), page_scenes.TOLERANCES.items())
@pytest.mark.parametrize("renderer", ["WebGl", "Canvas2d"])
def test_it_draws_the_cpu_renderers_picture(request, renderer, kind, tolerance):
    name, size = ("webgl_tab", (160, 120)) if renderer == "WebGl" else ("canvas_tab", (128, 96))
    tab = restarted(request.getfixturevalue(name), size)
    assert tab.page.evaluate("flipcel.renderer.constructor.name") == renderer
    tab.python(f"fc.run(scene({kind!r}))")
    assert abs(tab.canvas().astype(int) - page_scenes.scene(kind).render()).max() <= tolerance


def test_at_125_percent_scaling_the_screen_shows_3x_with_borders(canvas_tab):
    tab = restarted(canvas_tab, (400, 300))
    expected = np.full((375, 500, 4), (0, 0, 0, 255), np.uint8)
    expected[7:367, 10:490] = page_scenes.scene("hard").render().repeat(3, 0).repeat(3, 1)
    assert (tab.canvas() == expected).all()
    assert (pixels_of(tab.page.screenshot()) == expected).all()
    tab.page.mouse.move(200, 150)
    assert tab.python("stage.pointer.x, stage.pointer.y") == pytest.approx([80, 60], abs=0.5)


@pytest.mark.parametrize(
    ("fit", "box"), [("integer", (90, 30, 410, 270)), ("contain", (50, 0, 450, 300)), ("fill", (0, 0, 500, 300))]
)
def test_it_follows_a_resize(tab, fit, box):
    tab.python(f"stage = fc.Stage(160, 120, background='red', fit={fit!r}); fc.run(stage)")
    tab.resize(500, 300)
    assert Image.fromarray(tab.canvas()[:, :, 0]).getbbox() == box
    assert tab.python("stage.width") == (500 if fit == "fill" else 160)


def test_it_survives_a_lost_context(tab):
    before = tab.canvas()
    tab.page.evaluate("""() => {
      window.loser = flipcel.renderer.gl.getExtension("WEBGL_lose_context");
      const lost = new Promise((resolve) => flipcel.renderer.gl.canvas.addEventListener("webglcontextlost", resolve));
      loser.loseContext();
      return lost.then(() => {});
    }""")
    tab.step(3)
    tab.page.evaluate("loser.restoreContext()")
    tab.wait("!flipcel.renderer.gl.isContextLost()")
    assert (tab.canvas() == before).all()


def test_after_a_hidden_minute_dt_is_small(tab):
    tab.python("seen.clear()")
    tab.page.evaluate("Object.defineProperty(document, 'hidden', { value: true, configurable: true })")
    tab.step(5)
    tab.page.evaluate("delete document.hidden")
    tab.step(1, 60_000)
    assert tab.python("[dt for dt, *_ in seen]") == [0.1]


def test_a_tap_between_frames_is_pressed_once(tab):
    tab.python("seen.clear()")
    tab.page.keyboard.press("Space")
    tab.page.touchscreen.tap(30, 100)
    tab.step(3)
    assert tab.python("[each[1:] for each in seen]") == [[True, True], [False, False], [False, False]]
    assert tab.python("stage.pointer.x, stage.pointer.y, stage.pointer.held") == [30, 100, False]


def test_losing_focus_lets_go_of_everything(tab):
    tab.page.keyboard.down("ArrowLeft")
    tab.page.mouse.down()
    held = "stage.keys.held('left'), stage.pointer.held"
    assert tab.python(held) == [True, True]
    tab.page.evaluate("dispatchEvent(new Event('blur'))")
    assert tab.python(held) == [False, False]
    tab.page.keyboard.up("ArrowLeft")
    tab.page.mouse.up()


@pytest.mark.parametrize(
    ("reads", "event", "taken"),
    [
        ("down", {"code": "ArrowDown"}, True),
        ("fall", {"code": "ArrowDown"}, True),
        ("up", {"code": "ArrowDown"}, False),
        ("left", {"code": "Tab"}, False),
        ("tab", {"code": "Tab"}, True),
        ("left", {"code": "ArrowLeft", "altKey": True}, False),
        ("left ctrl", {"code": "ArrowLeft", "ctrlKey": True}, True),
        ("r ctrl", {"code": "KeyR", "ctrlKey": True}, False),
        ("f5", {"code": "F5"}, False),
    ],
)
def test_the_browser_keeps_the_keys_that_the_game_does_not_read(tab, reads, event, taken):
    tab.python(f"stage.keys.bind('fall', 'down'); [stage.keys.held(name) for name in {reads.split()}]")
    send = "(init) => !dispatchEvent(new KeyboardEvent('keydown', { ...init, cancelable: true }))"
    assert tab.page.evaluate(send, event) == taken


def test_keys_are_let_go_with_command_since_a_mac_reports_no_release_meanwhile(tab):
    tab.page.keyboard.down("d")
    tab.page.keyboard.down("Meta")
    assert tab.python("stage.keys.held('d')")
    tab.page.keyboard.up("Meta")
    assert not tab.python("stage.keys.held('d')")
    tab.page.keyboard.up("d")


def test_the_other_buttons_and_the_wheel(tab):
    tab.python("notes = []; act = lambda: notes.append([bool(stage.pointer.right), stage.pointer.wheel])")
    tab.page.mouse.move(20, 20)
    tab.page.mouse.down(button="right")
    tab.page.mouse.wheel(0, -120)
    tab.wait("flipcel.pyodide.runPython('import __main__; __main__.stage.pointer.wheel')")
    tab.step()
    tab.page.mouse.up(button="right")
    tab.step()
    assert tab.python("notes") == [[True, 1], [False, 0]]


def test_typing_gives_text_in_any_language_and_still_presses_keys(tab):
    tab.python("notes = []; act = lambda: notes.append(stage.typed)")
    tab.step()
    tab.page.keyboard.type("Zo ë語")
    tab.page.keyboard.press("Enter")
    tab.step(2)
    assert (tab.python("notes"), tab.python("seen[-2][1]")) == (["", "Zo ë語", ""], True)
    tab.python("act = None")
    tab.step()
    assert tab.page.evaluate("document.activeElement.tagName") == "CANVAS"


def test_a_gamepad_is_plugged_in_played_and_pulled_out(tab):
    tab.page.evaluate("""() => {
      const buttons = Array.from({ length: 17 }, (_, at) => ({ value: [0, 7, 16].includes(at) ? 1 : 0 }));
      navigator.getGamepads = () => [null, { index: 1, id: "Pad", connected: true, buttons, axes: [-1, 0, 0, 0.6] }];
    }""")
    held = "[name for name in ('pad_a', 'pad_b', 'pad_rt', 'left') if stage.keys.held(name)]"
    for _ in "first run", "restart":
        restarted(tab)
        assert tab.python(held) == ["pad_a", "pad_rt", "left"]
        assert tab.python("[round(stage.pads[0].stick('right')[1], 6), stage.pads[0].name]") == [0.5, "Pad"]
    raw = "{ index: 1, id: 'Pad', connected: true, mapping: '', buttons, axes: [-1, 0, -1, 0] }"
    tab.page.evaluate(
        f"() => {{ const [, {{ buttons }}] = navigator.getGamepads(); navigator.getGamepads = () => [{raw}] }}"
    )
    restarted(tab)
    assert tab.python(f"{held}, stage.pads[0].stick('right')") == [["pad_a", "left"], [0, 0]]
    tab.page.evaluate("delete navigator.getGamepads")
    tab.step()
    assert tab.python(f"{held} + stage.pads") == []


def test_two_thumbs_run_and_jump_while_a_third_finger_points(tab):
    restarted(tab, (844, 390))
    tab.python("stage.add_touch_controls('arrows', 'space')")
    tab.step()
    state = "[stage.keys.axis('left', 'right'), stage.keys.held('space'), len(stage.touches), stage.pointer.held]"
    tab.touch((130, 304), (794, 304))
    assert tab.python(state) == [1, True, 0, False]
    tab.touch((30, 304), (794, 304), (422, 195))
    assert tab.python(state) == [-1, True, 1, True]
    assert tab.python("stage.touches[0].x, stage.touches[0].y") == pytest.approx([80, 60])
    tab.touch()
    tab.step()
    assert tab.python(state) == [0, False, 0, False]


def test_a_pushed_stage_and_a_fade_draw_as_they_do_headless(tab):
    calls = "stage.push(fc.Stage(80, 60, background='#20406080'))", "stage.go(scene('scaled'), fade=4 / 60)", "", "", ""
    stage = page_scenes.scene("hard")
    headless = Headless(Game(stage))
    for call in calls:
        tab.python(call)
        exec(call, {"fc": fc, "stage": stage, "scene": page_scenes.scene})
        headless.step()
        assert abs(tab.canvas().astype(int) - headless.render()).max() <= 2


def test_the_picture_and_the_controls_keep_clear_of_a_notch(tab):
    tab.devtools.send("Emulation.setSafeAreaInsetsOverride", {"insets": {"left": 47, "right": 47, "bottom": 21}})
    try:
        tab.wait("document.querySelector('canvas').getBoundingClientRect().left === 47")
        restarted(tab, (844, 390))
        tab.python("stage.add_touch_controls('arrows', 'space')")
        tab.step()
        left, _, right, bottom = Image.fromarray(pixels_of(tab.page.screenshot())[..., :3]).getbbox()
        assert (left, right) == (47 + 16, 844 - 47 - 16) and bottom <= 390 - 21
        tab.touch((47 + 30, 282))
        assert tab.python("stage.keys.held('left')")
        tab.touch()
    finally:
        tab.devtools.send("Emulation.setSafeAreaInsetsOverride", {"insets": {}})
        tab.wait("document.querySelector('canvas').getBoundingClientRect().left === 0")


def test_full_screen_follows_the_game_and_the_player(tab):
    tab.python("stage.fullscreen = True")
    tab.step()
    tab.page.mouse.click(5, 5)
    tab.wait("document.fullscreenElement")
    tab.page.evaluate("document.exitFullscreen()")
    tab.wait("!flipcel.pyodide.runPython('import __main__; __main__.stage.fullscreen')")


def test_the_options_screen_is_worked_by_keys_a_pad_the_mouse_and_a_finger(tab):
    restarted(tab, (320, 180)).python(options_screen.CODE)
    tab.step()
    items = tab.python("[item.bounds for item in menu.items]")
    for key in "ArrowLeft", "ArrowUp", "Enter", "Tab":
        tab.page.keyboard.press(key)
        tab.step()
    for button in 12, None, 0, None, 3:
        buttons = [{"value": int(each == button)} for each in range(16)]
        pad = {"index": 0, "id": "Pad", "connected": True, "mapping": "standard", "buttons": buttons, "axes": []}
        tab.page.evaluate("(pad) => void (navigator.getGamepads = () => [pad])", pad)
        tab.step()
    tab.page.evaluate("delete navigator.getGamepads")
    for share in 0.75, 0.25:
        tab.touch(options_screen.place(items[1], share))
        tab.step()
    tab.touch()
    tab.step()
    tab.page.mouse.click(*options_screen.place(items[2]))
    tab.step()
    tab.wait("document.fullscreenElement")
    tab.page.evaluate("document.exitFullscreen()")
    assert json.loads(tab.python("import json; json.dumps(dict(save))")) == {
        "options": [0.9, 0.25, True],
        "keys": {"jump": ["space", "pad_y"], "fire": ["tab", "pad_x"]},
    }


def test_a_sound_is_pitched_paused_and_resumed(tab):
    tab.page.mouse.click(5, 5)
    tab.page.evaluate("started.length = 0")
    tab.python("music = stage.sound('laser.wav', loop=True, pitch=2)")
    tab.step()
    tab.wait("started[0]?.playbackRate.value === 2")
    tab.python("music.pause(); music.pitch = 0.5")
    tab.step()
    tab.wait("started[0].over")
    tab.python("music.resume()")
    tab.step()
    tab.wait("started.length === 2 && started[1].playbackRate.value === 0.5 && !started[1].over")
    tab.python("music.stop()")
    tab.step()
    tab.wait("started[1].over")


def hears(tab, code, left, right, frames=1):
    """Wait until each speaker puts out that level. A tone's own is 8,000."""
    tab.python(code)
    tab.step(frames, 100)
    tab.wait(f"levels().length && levels().every((level, side) => Math.abs(level - {[left, right]}[side]) < 100)")


def test_the_speakers_have_a_sounds_pan_its_tween_and_the_games_volume(tab):
    tab.page.mouse.click(5, 5)
    hears(tab, "hum = stage.sound('hum.wav', loop=True, pan=0.5)", 4000, 8000)
    hears(tab, "stage.tween(hum, 0.1, volume=0.5, pan=-1)", 4000, 0)
    hears(tab, "stage.volumes.sounds, stage.volumes.music = 0.5, 0", 2000, 0)
    hears(tab, "hum.stop()", 0, 0)
    assert tab.page.evaluate("navigator.audioSession.type") == "playback"


def test_music_streams_and_fades_across_screens(tab):
    tab.page.mouse.click(5, 5)
    hears(tab, "stage.volumes.music = 0.5; stage.music('tune.wav', fade=0).pan = -1", 4000, 0)
    hears(tab, "new = stage.music('hum.wav', fade=0.4); new.pan = 1; stage.push(fc.Stage(8, 8))", 3000, 1000)
    hears(tab, "", 0, 4000, frames=3)
    hears(tab, "new.pause()", 0, 0)
    hears(tab, "new.resume()", 0, 4000)
    hears(tab, "stage.music(None, fade=0)", 0, 0)
    assert 0 < max(tab.page.evaluate("decoded")) < 100_000


@pytest.mark.parametrize("name", IMAGES)
def test_images_load_with_their_exact_pixels(tab, folder, name):
    code = "[[zlib.crc32(frame.pixels.tobytes()), frame.duration or 0] for frame in fc.load(path, pivot=(0, 0))]"
    assert tab.python(f"path = {name!r}\n{code}") == eval(code, {"fc": fc, "zlib": zlib, "path": folder / name})


def test_data_urls_cross_both_ways(tab):
    art = noise(7, 5)
    art[:, :, 3] = art[:, :, 0]
    back = tab.python(f"fc.load({fc.Sheet([art])[0].data_url()!r}, grid=(1, 1))[0].data_url()")
    assert (fc.load(back, grid=(1, 1))[0].pixels == art).all()


def test_every_module_that_the_build_allows_can_be_imported(tab, builder):
    names = [name for name, kept in builder.modules.items() if kept and not re.search("main|this|hello|^enc", name)]
    tab.python(f"""
import importlib
broken = []
for name in {names}:
    try:
        importlib.import_module(name)
    except Exception as error:
        broken.append(f"{{name}}: {{error}}")
""")
    assert not (broken := tab.python("broken")), "\n".join(broken)
    assert tab.python("float(np.median(np.fft.fft(np.linalg.inv(np.eye(2))).real))") == 1


@pytest.mark.parametrize(
    ("action", "words"),
    [
        ("1 / 0", ["Traceback", SCRIPT, "in update", "act()", "ZeroDivisionError"]),
        ("fc.load('art/<b>gone.png')", ["FlipcelError", "art/<b>gone.png: no such file"]),
        ("stage.sound('gone.wav')", ["gone.wav"]),
        ("fc.export(stage, 'a.gif')", ["FlipcelError", "does not work in the browser"]),
        ("stage.render()", ["does not work in the browser"]),
    ],
)
def test_a_fault_is_shown_on_the_page(tab, action, words):
    tab.python(f"act = lambda: {action}")
    tab.step(2)
    assert tab.state == "failed"
    assert tab.page.is_visible("pre[role=alert]")
    assert [word for word in words if word not in tab.message] == []
    assert tab.message.splitlines()[1].startswith(f'  File "{SCRIPT}"')
    assert "/game" not in tab.message and "site-packages" not in tab.message


@pytest.mark.parametrize("action", ["stage.quit()", "__import__('sys').exit()"])
def test_quitting_ends_the_loop_quietly(tab, action):
    tab.python(f"seen.clear(); act = lambda: {action}")
    tab.step(3)
    assert (tab.state, tab.message, tab.python("len(seen)")) == ("ended", "", 1)


@pytest.mark.parametrize(
    ("name", "cut_off"), [("game.zip", False), ("stdlib.zip.gz", True), ("pyodide.asm.wasm", True)]
)
def test_a_file_that_did_not_upload_is_named(browser, files, name, cut_off):
    path = f"flipcel-web/{name}"
    uploaded = {each: data[:1000] if each == path else data for each, data in files.items() if cut_off or each != path}
    with static_host(uploaded) as address, browser.new_page() as page:
        page.goto(f"{address}index.html")
        page.wait_for_selector("body[data-state=failed]", timeout=1000 * PATIENCE)
        assert name in page.inner_text("pre[role=alert]")


def test_the_first_frame_shows_while_it_loads(browser, host):
    with browser.new_page(viewport={"width": 320, "height": 240}) as page:
        page.route(
            "**/main.js", lambda route: route.fulfill(content_type="text/javascript", body="export let main = Object")
        )
        page.goto(f"{host}index.html")
        assert page.is_visible("progress")
        assert (pixels_of(page.screenshot())[:180:2, ::2] == page_scenes.scene("hard").render()[:90]).all()


def test_opened_from_disk_it_says_what_to_do(browser, files, tmp_path):
    (tmp_path / "index.html").write_bytes(files["index.html"])
    with browser.new_page() as page:
        page.goto((tmp_path / "index.html").as_uri())
        assert "http.server" in page.inner_text("pre[role=alert]")


def test_in_an_iframe_keys_do_not_scroll_sound_waits_for_a_click_and_one_beside_it_pauses(browser, host):
    outer = f'<body style="height: 500vh"><iframe src="{host}index.html"></iframe>'.encode()
    with static_host({"outer.html": outer}) as address, browser.new_page() as page:
        page.set_default_timeout(1000 * PATIENCE)
        page.add_init_script(HEAR)
        page.goto(f"{address}outer.html")
        game = page.frames[1]
        game.wait_for_selector("body[data-state=running]")
        run = "(code) => flipcel.pyodide.runPython(`import sys; game = sys.modules['__main__']; ${code}`)"
        game.evaluate(run, "game.music = game.stage.sound('laser.wav', loop=True)")
        game.evaluate(TWO_FRAMES)
        assert game.evaluate("started.length") == 0
        game.wait_for_selector("text=Click to play")
        page.mouse.click(50, 50)
        game.wait_for_function("started[0]?.loop && started[0].context.state === 'running'")
        game.evaluate(run, "game.stage.keys.held('down')")
        page.keyboard.down("ArrowDown")
        page.keyboard.press("Space")
        game.evaluate(run, "game.music.stop(); game.stage.sound('laser.wav', volume=0.5)")
        game.wait_for_function("started.length === 2 && started.every((source) => source.over)")
        assert game.evaluate(run, "game.stage.keys.held('down')")
        assert page.evaluate("scrollY") == 0 and not game.inner_text("output")
        page.mouse.click(600, 50)
        game.wait_for_selector("text=Paused")
        time = game.evaluate(run, "game.stage.time")
        game.wait_for_function("started[0].context.state === 'suspended'")
        game.evaluate(TWO_FRAMES)
        assert game.evaluate(run, "game.stage.time") == time
        page.mouse.click(50, 50)
        game.wait_for_function(f"() => ({run})('game.stage.time') > {time} && started[0].context.state === 'running'")


def test_the_heap_is_flat_over_10_000_frames(canvas_tab):
    tab = restarted(canvas_tab, (16, 16))
    tab.python("""
import gc, tracemalloc
tracemalloc.start()
stage = fc.Stage(16, 16)
sheet = fc.Sheet(np.full((2, 2, 2, 4), 255, np.uint8))
swarm = stage.add_many(sheet, count=20)
def move(dt):
    swarm.x = (swarm.x + 1) % 16
fc.run(stage, move)
""")

    def sizes(frames):
        tab.step(frames)
        tab.page.request_gc()
        python = tab.python("gc.collect(); tracemalloc.get_traced_memory()[0]")
        memory = tab.page.evaluate("flipcel.pyodide._module.HEAPU8.length")
        javascript = tab.page.context.new_cdp_session(tab.page).send("Runtime.getHeapUsage")["usedSize"]
        assert python > 1000
        return np.array([python, memory, javascript])

    before = sizes(500)
    python, memory, javascript = sizes(10_000) - before
    tab.python("tracemalloc.stop()")
    assert python < 40_000
    assert memory == 0
    assert javascript < 300_000
