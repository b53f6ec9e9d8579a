"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest

import aisearch
from aisearch.cli import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_a_page_has_working_examples_and_links(path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text, names = path.read_text("utf-8"), {"__name__": "__main__"}
    for block in re.findall(r"^```python\n(.*?)^```", text, re.S | re.M):
        exec(compile(block, path.name, "exec"), names)
    examples = "|".join(name for name in dir(aisearch.examples) if name.islower())
    for line in re.findall(rf"^aisearch ((?:trace|audit|export) (?:{examples})\b.*)", text, re.M):
        assert main(shlex.split(line, comments=True)) == 0, line
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", text, flags=re.S)
    for link in re.findall(r"\]\((?!https?:|#)([^)#]+)", prose):
        assert (path.parent / link).exists(), link


def test_every_public_name_is_in_the_manual():
    manual = "".join(path.read_text("utf-8") for path in PAGES)
    public = [name for name in dir(aisearch) if not name.startswith("_")]
    ours = [
        n for n in public if getattr(getattr(aisearch, n), "__module__", "").startswith("aisearch")
    ]
    assert [name for name in ours if not re.search(rf"\b{name}\b", manual)] == []
