import pytest
from map_files import write_art

import flipcel as fc


@pytest.fixture
def saved(tmp_path):
    """Writes a map beside some art, and gives its path."""
    write_art(tmp_path)

    def save(text, name="map.tmx"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return save


@pytest.fixture
def opened(saved):
    return lambda text, **options: fc.load_map(saved(text), **options)
