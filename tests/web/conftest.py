"""The runtime, which stays in the user's cache from one run to the next."""

import pytest
from pages import static_host
from support import lacking

from flipcel import FlipcelError
from flipcel.examples import scripts
from flipcel.web.runtime import get_runtime
from flipcel.web.site import Builder


@pytest.fixture(scope="session")
def runtime():
    # Pyodide's distribution is pointed at an empty local server, so that tests reach out only by npm and pip.
    with static_host({}) as nowhere, pytest.MonkeyPatch.context() as patch:
        patch.setenv("FLIPCEL_PYODIDE_URL", nowhere)
        try:
            return get_runtime()
        except FlipcelError:
            lacking("Pyodide and NumPy for it (npm and pip)")


@pytest.fixture(scope="session")
def builder(runtime):
    return Builder(runtime)


@pytest.fixture(scope="session")
def platformer(builder):
    """The files of that example's site."""
    return builder.common | builder.page(scripts()["platformer"]).files
