import errno
import json
from pathlib import Path

import numpy as np
import pytest
from atlases import assert_same_pixels, assert_same_sheet, bordered, everything, loose_frames, noise
from PIL import Image
from support import corpus_entries, solid

import flipcel as fc

SAMPLE = Path(__file__).parent / "version1" / "sample.json"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize(
    "options",
    [{}, {"max_size": 9}, {"rotate": True, "padding": 0}, {"trim": False, "padding": 5, "power_of_two": True}],
)
def test_flipcels_format_loses_nothing(tmp_path, options):
    fc.save(everything(), tmp_path / "atlas.json", **options)
    assert_same_sheet(fc.load(tmp_path / "atlas.json"), everything())


def test_angles_between_right_angles_survive(tmp_path):
    sheet = everything().rotations(7)
    fc.save(sheet, tmp_path / "atlas.json")
    assert_same_sheet(fc.load(tmp_path / "atlas.json"), sheet)


def test_the_sample_of_version_1_opens():
    assert_same_sheet(fc.load(SAMPLE), everything())


def test_the_sample_of_version_2_opens():
    assert_same_sheet(fc.load(SAMPLE.parents[1] / "version2" / "sample.json"), bordered())


@pytest.mark.parametrize("options", [{}, {"rotate": True, "max_size": 9}])
def test_borders_survive_and_only_they_need_version_2(tmp_path, options):
    for version, sheet in enumerate([everything(), bordered()], 1):
        path, *_ = fc.save(sheet, tmp_path / "atlas.json", **options)
        assert json.loads(path.read_text())["meta"]["flipcel"]["version"] == version
        assert_same_sheet(fc.load(path), sheet)


@pytest.mark.parametrize("entry", corpus_entries())
def test_corpus_files_survive(corpus, entry, tmp_path):
    known = ("cell", "margin", "spacing") if "cell" in entry else ("rects",)
    sheet = fc.load(
        corpus / entry["file"], **{name: entry[name] for name in known if name in entry and entry["kind"] == "sheet"}
    )
    fc.save(sheet, tmp_path / "atlas.json")
    assert_same_sheet(fc.load(tmp_path / "atlas.json"), sheet)


def test_pages_are_numbered_and_listed(tmp_path):
    sheet = fc.Sheet([noise(20, 20, seed) for seed in range(3)])
    written = fc.save(sheet, tmp_path / "my.atlas.json", max_size=32)
    names = [f"my.atlas{page}.{suffix}" for suffix in ("json", "png") for page in ("", "-1", "-2")]
    assert [path.name for path in written] == names
    assert json.loads(written[0].read_text())["meta"]["related_multi_packs"] == names[1:3]
    assert set(fc.load(written[0]).sources) == set(written)


@pytest.mark.filterwarnings("ignore:.*cannot hold")
@pytest.mark.parametrize("format", ["flipcel", "phaser"])
def test_a_smaller_atlas_removes_the_pages_that_it_no_longer_needs(tmp_path, format):
    earlier = fc.save(loose_frames(24), tmp_path / "atlas.json", format=format, max_size=48)
    assert tmp_path / "atlas-3.png" in earlier
    others = fc.save(fc.Sheet([noise(48, 48, 0)]), tmp_path / "atlas-2.xml", force=True) if format == "phaser" else []
    stranger = tmp_path / "atlas-99.png"
    stranger.write_bytes(b"the artist's")
    written = fc.save(loose_frames(24), tmp_path / "atlas.json", format=format)
    assert set(tmp_path.glob("atlas*")) == {*written, *others, stranger}


def test_no_page_is_removed_that_is_an_input(tmp_path):
    path, page = tmp_path / "atlas.json", tmp_path / "atlas-1.png"
    fc.save(loose_frames(24), path, max_size=72)
    fc.save([page], path)
    assert page.exists() and not page.with_suffix(".json").exists()


def test_identical_art_is_trimmed_and_stored_once(tmp_path):
    art = noise(5, 3)
    frames = [fc.Frame(art.copy(), (left, 1), (32, 32), (0, 0)) for left in range(9)]
    fc.save(fc.Sheet.from_frames([fc.Frame.whole(frame.pixels) for frame in frames]), tmp_path / "a.json", padding=0)
    np.testing.assert_array_equal(Image.open(tmp_path / "a.png"), art)


@pytest.mark.parametrize(
    ("options", "gap", "rim"),
    [({}, 2, 1), ({"padding": 0}, 0, 0), ({"padding": 5}, 5, 2), ({"padding": 6, "extrude": 1}, 6, 1)],
)
def test_padding_is_the_whole_gap_with_edges_repeated_in_it(tmp_path, options, gap, rim):
    sheet = fc.Sheet([noise(6, 6, seed) for seed in range(4)])
    fc.save(sheet, tmp_path / "a.json", **options)
    page = np.asarray(Image.open(tmp_path / "a.png"))
    assert page.shape[:2] == (2 * (6 + gap),) * 2
    assert np.count_nonzero(page[:, :, 3]) == 4 * (6 + 2 * rim) ** 2
    for frame, entry in zip(sheet, json.loads((tmp_path / "a.json").read_text())["frames"].values(), strict=True):
        x, y = entry["frame"]["x"] - rim, entry["frame"]["y"] - rim
        expected = np.pad(frame.pixels, ((rim, rim), (rim, rim), (0, 0)), "edge")
        np.testing.assert_array_equal(page[y : y + 6 + 2 * rim, x : x + 6 + 2 * rim], expected)


def test_powers_of_two_keep_within_the_maximum(tmp_path):
    written = fc.save(loose_frames(30), tmp_path / "a.json", max_size=100, power_of_two=True)
    assert {side for path in written if path.suffix == ".png" for side in Image.open(path).size} <= {8, 16, 32, 64}


def test_saving_what_was_loaded_gives_the_same_bytes(tmp_path):
    fc.save(everything(), tmp_path / "one" / "a.json", rotate=True)
    fc.save(fc.load(tmp_path / "one" / "a.json"), tmp_path / "two" / "a.json", rotate=True)
    assert contents(tmp_path / "one") == contents(tmp_path / "two")


def test_several_sheets_and_files_are_saved_together(tmp_path):
    Image.fromarray(noise(4, 4)).save(tmp_path / "icon.png")
    fc.save([loose_frames(2), tmp_path / "icon.png", fc.Sheet([solid(2, 2)])], tmp_path / "a.json")
    assert [frame.name for frame in fc.load(tmp_path / "a.json")][1:] == ["part01x.png", "icon.png", "sheet2"]


def test_a_pivot_option_keeps_rows():
    assert fc.load(SAMPLE, pivot=(0, 0)).add_clip("low", row=1).frames == [3, 4]


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.png", {}, r"suffix '\.png'.*\.json"),
        ("a", {}, "suffix ''"),
        ("a.json", {"format": "sparow"}, "did you mean 'sparrow'"),
        ("a.json", {"format": "godot"}, r"needs the suffix \.tres"),
        ("a.json", {"max_size": 16}, r"a\.json: frame 'part00x.png' is \d+x\d+ px.*16x16.*max_size"),
        ("a.json", {"padding": -1}, "padding must be at least 0"),
        ("a.json", {"padding": 10**9}, "with its padding"),
        ("a.json", {"extrude": 2}, "padding of 4, not 2"),
        ("a.xml", {"max_size": 32}, r"need \d+ pages.*sparrow"),
    ],
)
def test_bad_options_write_nothing(tmp_path, name, options, message):
    with pytest.raises(fc.FlipcelError, match=message):
        fc.save(loose_frames(), tmp_path / name, **options)
    assert not contents(tmp_path)


@pytest.mark.parametrize("value", [object(), float("nan")])
def test_notes_that_json_cannot_hold_are_refused(tmp_path, value):
    sheet = fc.Sheet.from_frames(loose_frames().frames, data={"note": value})
    with pytest.raises(fc.FlipcelError, match="JSON cannot"):
        fc.save(sheet, tmp_path / "a.json")


@pytest.mark.parametrize("source", ["hero.png", "hero-1.png"])
def test_no_page_lands_on_an_input(tmp_path, source):
    Image.fromarray(noise(16, 8)).save(tmp_path / source)
    before = contents(tmp_path)
    with pytest.raises(fc.FlipcelError, match=f"{source}: this is an input"):
        fc.save(fc.load(tmp_path / source, cell=(8, 8)).flipped(), tmp_path / "hero.json", max_size=10)
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("fault", "raised"),
    [(OSError(errno.ENOSPC, "No space left"), fc.FlipcelError), (KeyboardInterrupt, KeyboardInterrupt)],
)
def test_earlier_output_survives_a_failure(tmp_path, monkeypatch, fault, raised):
    fc.save(everything(), tmp_path / "a.json")
    before, write_bytes = contents(tmp_path), Path.write_bytes

    def fail_on_images(path, data):
        write_bytes(path, data[:10])
        if path.suffix == ".png":
            raise fault

    monkeypatch.setattr(Path, "write_bytes", fail_on_images)
    with pytest.raises(raised):
        fc.save(loose_frames(), tmp_path / "a.json", max_size=40)
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda own: own.update(version=3, frames=None), "version 3.*up to 2; upgrade"),
        (lambda own: own.pop("version"), "no 'version'"),
        (lambda own: own["frames"][0].update(key="gone"), "'gone', which no page has"),
        (lambda own: own["frames"][0].update(pivot=[1]), "a pivot must be 2"),
        (lambda own: own["frames"][0].update(duration=-1), "cannot last"),
        (lambda own: own["frames"][0].pop("turns"), "different numbers of baked angles"),
        (lambda own: own["clips"][0].update(frames=[0, 99]), "no frame 99"),
        (lambda own: own["clips"][0].update(flicks=[1.5, 1]), "whole number"),
        (lambda own: own.update(rows=[[99]]), "no frame 99"),
    ],
)
def test_a_newer_or_damaged_record_is_refused(tmp_path, damage, message):
    path, _ = fc.save(everything(), tmp_path / "a.json")
    pack = json.loads(path.read_text())
    damage(pack["meta"]["flipcel"])
    path.write_text(json.dumps(pack))
    with pytest.raises(fc.FlipcelError, match=f"a.json: .*{message}"):
        fc.load(path)


def test_without_its_own_record_it_is_a_plain_atlas(tmp_path):
    sheet = loose_frames()
    sheet.add_clip("sway", [0, 1, 2], direction="pingpong")
    path, _ = fc.save(sheet, tmp_path / "a.json", rotate=True)
    pack = json.loads(path.read_text())
    del pack["meta"]["flipcel"]
    path.write_text(json.dumps(pack))
    plain = fc.load(path)
    assert_same_pixels(plain, sheet)
    assert [frame.pivot for frame in plain] == [frame.pivot for frame in sheet]
    assert plain.clips["sway"].frames == [0, 1, 2, 1]
