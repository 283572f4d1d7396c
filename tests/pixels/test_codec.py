import pytest

from flipcel import FlipcelError, Sheet


@pytest.mark.parametrize("picture", [[[1, 2], [3]], "hero.png", type("Surface", (), {"convert": None})()])
def test_what_is_no_picture_is_refused(picture):
    with pytest.raises(FlipcelError, match="a picture must be a Pillow image"):
        Sheet([picture])
