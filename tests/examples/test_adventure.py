"""The adventure, played to the end of its errand."""

import pytest

import flipcel as fc
from flipcel.examples import scripts
from flipcel.hosts.headless import Headless
from flipcel.hosts.script import opened


@pytest.fixture
def host():
    with opened(scripts()["adventure"]) as game:
        yield Headless(game)


def speech(host):
    return next(sprite for sprite in host.stage.sprites if isinstance(sprite, fc.Text))


def tap_screen(host, x=128, y=120):
    host.touch(x, y)
    host.step()
    host.lift()
    host.step(2)


def hear_out(host):
    """Talk, and tap through what is said. Return the last of it."""
    room = host.stage
    host.tap("space")
    talk = host.stage
    assert talk is not room
    for _ in range(4):
        if host.stage is talk:
            said = speech(host).text
            tap_screen(host)
    assert host.stage is not talk
    return said


def test_dialogue_is_typed_and_stays_in_its_panel(host):
    host.run(0.4, hold=["left", "up"])
    host.tap("space")
    host.run(0.5)
    words = speech(host)
    assert 10 < words.shown < 30 and words.size[0] <= 226 and words.size[1] == 24
    tap_screen(host)
    assert words.shown == len(words.text)


def test_the_help_is_drawn_over_its_bar(host):
    assert (host.render()[131:, :, :3] == (0xB6, 0xC3, 0xDB)).all(axis=2).sum() > 200


def test_the_errand_leads_through_a_fade_and_back_to_an_end(host):
    garden = host.stage
    host.run(0.8, hold="up")
    host.run(0.3, hold="up")
    assert host.stage is not garden and host.render()[:, :, :3].max() < 200
    host.run(1, hold="up")
    assert "staying by the fire" in hear_out(host)
    host.run(1.6, hold="down")
    assert host.stage is garden
    host.run(0.4, hold="left")
    assert "all is well" in hear_out(host)
    assert speech(host).text == "The end"
    tap_screen(host, 128, 86)
    host.run(0.4, hold=["left", "up"])
    assert host.stage is not garden and "cottage for me" in hear_out(host)


def test_the_pause_menu_stops_the_room_until_a_tap(host):
    garden = host.stage
    host.tap("p")
    host.run(0.3, hold="right")
    assert host.stage is not garden and garden.data.hero.x == 136
    tap_screen(host, 128, 76)
    assert host.stage is garden
