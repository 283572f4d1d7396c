"""Fixtures for the studio's tests."""

from contextlib import ExitStack

import pytest
from playwright.sync_api import expect
from studio_user import User, draw_sheet, serving


@pytest.fixture(scope="module")
def page(browser):
    """One tab for many tests, since a new one is slow. Each test has its own port, and so its own storage."""
    with browser.new_context(permissions=["clipboard-read", "clipboard-write"]) as context:
        yield context.new_page()


@pytest.fixture
def start(page):
    """Open the studio on a path. The preview starts paused, as it does for anyone who asks for less motion."""
    users = []

    def start(path, width=1366, motion="reduce", **options):
        page.set_viewport_size({"width": width, "height": 768})
        page.emulate_media(reduced_motion=motion)
        users.append(User(page, stack.enter_context(serving(path, **options))))
        return users[-1]

    expect.set_options(timeout=20_000)
    with ExitStack() as stack:
        yield start
    for user in users:
        assert not user.faults
        assert all(url.startswith(("http://127.0.0.1:", "data:", "blob:")) for url in user.requests)


@pytest.fixture
def hero(tmp_path):
    return draw_sheet(tmp_path / "hero.png")
