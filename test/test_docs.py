"""The examples in the README and the manual."""

import re
import shlex
from pathlib import Path

import pytest

from hand_tracker.cli.main import COMMANDS, _parser, main
from hand_tracker.synthesis.sequence import KINECT, generate_sequence

ROOT = Path(__file__).parents[1]
PAGES = {page.name: page for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))}


def blocks(page, languages):
    return re.findall(rf"```(?:{languages})\n(.*?)```", PAGES[page].read_text(), re.DOTALL)


def commands(page):
    lines = [line for block in blocks(page, "sh|bash") for line in block.replace("\\\n", "").splitlines()]
    words = [shlex.split(line, comments=True) for line in lines]
    return [each[1:] for each in words if each and each[0].endswith("hand-tracker")]


@pytest.fixture
def recordings(tmp_path, monkeypatch):
    """What the examples take for granted."""
    monkeypatch.chdir(tmp_path)
    for name, kind in (("my_bag", "bag"), ("my_recording", "folder")):
        assert main(["synth", name, "--format", kind, "--frames", "3"]) == 0
    Path("camera_info.yaml").write_text(KINECT.to_yaml())


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")])
def test_python_examples_run(page, recordings):
    (frame,) = generate_sequence(1)
    names = {"depth": frame.depth_mm, "stamp": frame.stamp, "color": frame.color}
    for block in blocks(page, "python"):
        exec(block, names)
    assert names.keys() & {"hand", "hands", "scores"}


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)])
def test_commands_run_or_else_parse(page, recordings):
    """Those that need a camera, a GPU, the user's own files or an hour are only parsed."""
    for words in commands(page):
        assert _parser(COMMANDS).parse_args(words).subcommand
        if words[0] in ("synth", "track", "evaluate") and not {"--device", "--model", "--skin-model"} & set(words):
            assert main([*words, *["--frames", "3"][: 2 * (words[0] != "track")]]) == 0, words


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"]\((?!http)([^)#]*)#?([^)]*)\)", PAGES[page].read_text()):
        file = PAGES[page].parent / (target or page)
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]
