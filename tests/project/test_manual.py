"""The manual's examples run, and its links lead somewhere."""

import re
import runpy

import pytest

from lifeboard import remote
from lifeboard.boards.catalog import find_board
from support.link import board
from support.tools import ROOT

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]
BESIDE_CODE = [
    page for top in ("hdl", "sim", "tests", "tools") for page in (ROOT / top).rglob("README.md")
]


def example(page, folder):
    """The page's Python, as one file."""
    blocks = re.findall(r"^```python\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.M | re.S)
    assert blocks
    (folder / "example.py").write_text("\n".join(blocks))
    return folder / "example.py"


WITH_PYTHON = [page for page in PAGES if "```python" in page.read_text()]
NEEDS_A_BOARD = ROOT / "docs/remote.md"


@pytest.mark.parametrize(
    "page", sorted(set(WITH_PYTHON) - {NEEDS_A_BOARD}), ids=lambda page: page.name
)
def test_the_examples_run_in_an_empty_folder(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runpy.run_path(example(page, tmp_path))


def test_the_board_file_is_a_board(tmp_path):
    assert find_board(example("boards-adding.md", tmp_path)).presets[0] == "lab"


def test_the_serial_example_runs_against_the_gateware(tmp_path, monkeypatch, capsys):
    path = example("remote.md", tmp_path)
    path.write_text(path.read_text().replace("step(1000)", "step(3)"))
    with board() as made:
        monkeypatch.setattr(remote, "Remote", lambda port: made.remote)
        assert runpy.run_path(path)["cells"].sum() == int(capsys.readouterr().out.split()[-1])


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES + BESIDE_CODE, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_leads_to_a_file_or_a_heading(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"
