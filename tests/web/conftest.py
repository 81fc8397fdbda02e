"""`pytest -m slow tests/web` runs Chromium and Firefox, and `-m long` WebKitGTK.

They need Debian's chromium-driver, firefox-esr, webkit2gtk-driver and xvfb, and geckodriver.
"""

import functools

import pytest
from click.testing import CliRunner

from lifeboard.cli import main
from support.browser import BROWSERS


@pytest.fixture(
    scope="session",
    params=[
        pytest.param("chromium", marks=pytest.mark.slow),
        pytest.param("firefox", marks=pytest.mark.slow),
        pytest.param("webkit", marks=pytest.mark.long),
    ],
)
def browser(request):
    with BROWSERS[request.param]() as driver:
        yield driver


@pytest.fixture(scope="session")
def write(tmp_path_factory):
    """Runs `lifeboard web` with these arguments, and returns the page."""

    @functools.cache
    def write(*arguments):
        path = tmp_path_factory.mktemp("page") / "life é.html"
        result = CliRunner().invoke(main, ["web", str(path), *map(str, arguments)])
        assert result.exit_code == 0, result.output
        return path

    return write


@pytest.fixture(scope="session")
def explore(write, tmp_path_factory):
    """A small `explore` that starts on a row of three cells, for a board with no serial pins."""
    path = tmp_path_factory.mktemp("pattern") / "row.rle"
    path.write_text("#CXRLE Gen=7\n#N Row\nx = 3, y = 1\n3o!\n")
    options = "--preset", "explore", "--board", "de10-lite", "--grid", "128x64"
    return write(path, "--at", "60,30", *options)
