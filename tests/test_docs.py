"""The manual's examples run, and its links and references are complete."""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import click
import pytest

import dagproof as dp
from dagproof.checks.registry import CLAIMS
from dagproof.cli.main import _dagproof

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(console|pycon)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def text_of(name):
    return (ROOT / name).read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "page", [p for p in PAGES if BLOCK.search(text_of(p))], ids=lambda p: p.name
)
def test_examples(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    names = {}
    for kind, block in BLOCK.findall(text_of(page)):
        if kind == "pycon":
            test = doctest.DocTestParser().get_doctest(block, names, page.name, str(page), 0)
            assert not doctest.DocTestRunner(optionflags=FLAGS).run(test, clear_globs=False).failed
            names = test.globs
            continue
        assert block.startswith("$ ")
        for command, shown in COMMAND.findall(block):
            printed = subprocess.run(
                command, shell=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=120
            ).stdout.decode()
            if not doctest.OutputChecker().check_output(shown, printed, FLAGS):
                assert (command, printed) == (command, shown)


@pytest.mark.parametrize("page", PAGES, ids=lambda p: p.name)
def test_links(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", text_of(page), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            titles = re.findall("^#+ (.*)", text_of(target).lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", t).replace(" ", "-") for t in titles], anchor
    assert page == PAGES[0] or f"(docs/{page.name})" in text_of("README.md")


def test_the_references_are_complete():
    reference = text_of("docs/commands.md")
    context = click.Context(_dagproof)
    for name in _dagproof.list_commands(context):
        [row] = re.findall(rf"^\| \[`{name}\b.*", reference, re.MULTILINE)
        for option in _dagproof.get_command(context, name).params:
            assert isinstance(option, click.Argument) or any(o in row for o in option.opts), row
    assert [n for n in dp.__all__ if not re.search(rf"`{n}\b", text_of("docs/python.md"))] == []
    assert [claim for claim in CLAIMS if f"`{claim}`" not in text_of("docs/paper.md")] == []
