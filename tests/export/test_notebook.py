import base64
import io
import re

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient
from PIL import Image
from playback import assert_same, by_pillow, dot_places, dots, timed
from support import solid

import flipcel as fc

SETUP = """
import numpy as np, flipcel as fc
pictures = np.zeros((3, 3, 3, 4), np.uint8)
pictures[range(3), 1, range(3)] = 255
sheet = fc.Sheet(pictures)
walk = sheet.add_clip("walk", [2, 0, 1], ms=[50, 60, 70])
stage = fc.Stage(80, 40, background="navy")
stage.add(sheet, x=10, y=10);
"""


def images(html):
    return [io.BytesIO(base64.b64decode(data)) for data in re.findall('src="data:image/png;base64,([^"]*)"', html)]


@pytest.mark.filterwarnings("ignore:Proactor event loop")  # From pyzmq, on Windows.
def test_a_real_notebook_shows_a_sheet_a_moving_clip_and_a_stage(tmp_path):
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, [SETUP, "sheet", "walk", "stage"])))
    NotebookClient(notebook, timeout=120, resources={"metadata": {"path": tmp_path}}).execute()
    sheet, clip, stage = (cell.outputs[0].data for cell in notebook.cells[1:])
    assert len(images(sheet["text/html"])) == 1 + 3
    assert "3 frames" in sheet["text/plain"]
    pictures, ms = by_pillow(*images(clip["text/html"]))
    assert (dot_places(each[::16, ::16] for each in pictures), ms) == ([2, 0, 1], [50, 60, 70])
    expected = solid(80, 40, (0, 0, 128, 255))
    expected[10, 11] = 255
    assert_same(
        [np.array(Image.open(*images(stage["text/html"])).convert("RGBA"))], [expected.repeat(8, 0).repeat(8, 1)]
    )


def test_an_export_shows_its_animation(tmp_path):
    exported = fc.export(timed(dots(3)), tmp_path / "a.png")
    assert dot_places(by_pillow(*images(exported._repr_html_()))[0]) == [0, 1, 2]
    assert exported == tmp_path / "a.png"
    assert exported.parent._repr_html_() is None


def test_names_stay_text():
    sheet = fc.Sheet.from_frames([fc.Frame.whole(solid(2, 2), name='"><b>')])
    clip = sheet.add_clip("</figcaption><script>")
    for shown in sheet, clip, sheet[0]:
        assert not re.search("<b>|<script>", shown._repr_html_())
        assert re.search("&lt;(b|script)&gt;", shown._repr_html_())


def test_a_large_sheet_shows_its_start_and_says_so():
    html = fc.Sheet(np.full((300, 2, 2, 4), 255, np.uint8))._repr_html_()
    assert len(images(html)) == 256
    assert "44 more frames" in html


def test_a_clip_of_many_repeats_shows_one_cycle():
    (image,) = images(timed(dots(3), repeat=1_000_000).clips["clip"]._repr_html_())
    assert by_pillow(image)[1] == [100] * 3
