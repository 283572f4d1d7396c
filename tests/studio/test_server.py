"""The command, and who may talk to it."""

import json
import os
import socket
import subprocess
import sys
from urllib.parse import urlsplit

import pytest
from studio_user import draw_sheet, send, serving

from flipcel.web.server import listen

COMMAND = [sys.executable, "-c", "from flipcel.cli import main; main()", "studio", "--no-open"]


@pytest.fixture(scope="module")
def hero(tmp_path_factory):
    return draw_sheet(tmp_path_factory.mktemp("art") / "hero.png")


@pytest.fixture(scope="module")
def port(hero):
    with serving(hero) as port:
        yield port


def test_the_command_prints_a_loopback_address_that_answers_and_ends_quietly(hero):
    command = [*COMMAND, hero, "--port", "0", "--grid", "2x1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as studio:
        try:
            address = urlsplit(studio.stdout.readline())
            opened = json.loads(send(address.port, "api/open", {"file": "hero.png"}, address.path)[1])
        finally:
            studio.terminate()
        assert (address.hostname, opened["edits"]["load"]) == ("127.0.0.1", {"grid": [2, 1]})
        assert studio.communicate() == ("", "")
        assert studio.returncode == (sys.platform == "win32")  # There, `terminate` kills it with this code.


@pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="only root can act as another user")
def test_another_user_of_the_computer_is_refused(hero):
    def status(user):
        os.seteuid(user)
        try:
            return send(port, "/", start="")[0]
        finally:
            os.seteuid(0)

    with subprocess.Popen([*COMMAND, hero, "--port", "0"], stdout=subprocess.PIPE, text=True) as studio:
        try:
            port = urlsplit(studio.stdout.readline()).port
            assert [status(0), status(65534), status(0)] == [200, 403, 200]
        finally:
            studio.terminate()


@pytest.mark.parametrize("start", ["", "/other", "/%C3%A9"])
def test_where_the_address_has_a_secret_nothing_is_served_without_it(port, start):
    assert send(port, "/", start=start)[0] == send(port, "/api/open", {"file": "hero.png"}, start)[0] == 403


def refusal(*arguments):
    result = subprocess.run([*COMMAND, *arguments], capture_output=True, text=True, timeout=60)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    return result.stderr


def test_a_port_in_use_gets_one_clear_line(hero, port):
    assert f"cannot listen on port {port}: address already in use" in refusal(hero, "--port", str(port))


def test_a_file_that_does_not_open_gets_one_clear_line(tmp_path):
    (tmp_path / "notes.png").write_text("hello")
    assert "notes.png: not an image" in refusal(tmp_path / "notes.png", "--port", "0")


def test_another_port_serves_when_the_usual_one_is_taken(port):
    with listen(None, port) as listener:
        assert (listener.family, listener.getsockname()[0]) == (socket.AF_INET, "127.0.0.1")
        assert listener.getsockname()[1] != port


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Host": "localhost:81", "Origin": "http://localhost:81"}, 200),
        ({"Host": "site.example"}, 403),
        ({"Host": "localhost.site.example", "Origin": "http://localhost.site.example"}, 403),
        ({"Origin": "http://site.example"}, 403),
        ({"Origin": "http://127.0.0.1:81"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_only_its_own_page_is_answered(port, headers, status):
    assert send(port, "/", **headers)[0] == send(port, "/api/open", {"file": "hero.png"}, **headers)[0] == status


@pytest.mark.parametrize("target", ["/hero.png", "/../server.py", "/%2e%2e/server.py", "/api/open"])
def test_only_the_pages_own_files_are_served(port, target):
    assert send(port, target)[0] == 404


@pytest.mark.parametrize(
    ("action", "body", "status"),
    [("_document", {"file": "hero.png"}, 404), ("view", [1], 400), ("view", {"file": "hero.png", "edits": 3}, 400)],
)
def test_a_bad_request_is_refused(port, action, body, status):
    assert send(port, f"/api/{action}", body)[0] == status
