"""The examples of the manual, the README, the docstrings and --help run as they stand.

A page's blocks run in order, in one namespace and in a folder that holds the files of
manual_samples.py. These are its Python blocks, and the `transartm` commands of its shell blocks.
A block with a title, such as ```toml title="shop.toml", is written to that file instead. Put
``<!-- not run: the reason -->`` before a block that cannot run.
"""

import dataclasses
import doctest
import importlib
import re
import shlex
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

import transartm as ta
from transartm.cli import _COMMANDS, main

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
FENCE = re.compile(
    r"(?P<not_run><!-- not run: \S[^\n]* -->\s*)?"
    r'^ *```(?P<language>\w*)(?: title="(?P<file>[^"]+)")?\n(?P<code>.*?)^ *```$',
    re.MULTILINE | re.DOTALL,
)
# What a shell is needed for. Other commands run in this process, which is far quicker.
SHELL_SYNTAX = re.compile(r"[|<>;&*$]")


@dataclasses.dataclass
class Block:
    language: str
    code: str
    line: int
    file: str | None
    runs: bool


def blocks_of(text):
    return [
        Block(
            found["language"],
            textwrap.dedent(found["code"]),
            text.count("\n", 0, found.start("code")),
            found["file"],
            not found["not_run"],
        )
        for found in FENCE.finditer(text)
    ]


def run_commands(script):
    for line in script.replace("\\\n", " ").splitlines():
        command = line.strip().removeprefix("$ ")
        if not command.startswith("transartm "):
            continue
        if SHELL_SYNTAX.search(re.sub(r"\"[^\"]*\"|'[^']*'| #.*", "", command)):
            through_python = f"{shlex.quote(sys.executable)} -m {command}"
            subprocess.run(["bash", "-o", "pipefail", "-c", through_python], check=True)
        else:
            assert main(shlex.split(command, comments=True)[1:]) == 0, command


def run_page(text, name):
    namespace = {"__name__": "__main__"}
    for block in blocks_of(text):
        if not block.runs:
            continue
        if block.file:
            Path(block.file).write_text(block.code, encoding="utf-8")
        elif block.language in ("python", "py"):
            exec(compile("\n" * block.line + block.code, name, "exec"), namespace)
        elif block.language in ("", "sh", "bash", "shell", "console"):
            run_commands(block.code)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_the_examples_of_a_page_run(page, among_samples):
    text = page.read_text(encoding="utf-8")
    assert 2 * len(blocks_of(text)) == len(re.findall(r"(?m)^ *```", text)), "a block is not read"
    for package in re.findall(r"(?m)^(?:from|import) (gensim|pyLDAvis)", text):
        pytest.importorskip(package)  # which the newest Python may lack
    run_page(text, str(page))


@pytest.mark.parametrize(
    "block", ["```python\nassert False\n```", "```sh\ntransartm topics \\\n  no.model\n```"]
)
def test_a_wrong_example_fails_unless_it_is_marked(block, among_samples):
    run_page(f"<!-- not run: it is wrong -->\n\n{block}", "page")
    with pytest.raises(AssertionError):
        run_page(block, "page")


def test_few_examples_are_marked_as_not_run():
    blocks = [block for page in PAGES for block in blocks_of(page.read_text(encoding="utf-8"))]
    assert sum(not block.runs for block in blocks) <= len(blocks) / 10


def test_the_readme_lists_every_page():
    listed = set(re.findall(r"\(docs/([\w-]+\.md)\)", PAGES[0].read_text(encoding="utf-8")))
    assert listed == {page.name for page in (ROOT / "docs").glob("*.md")}


def test_the_api_reference_has_every_public_class_and_function():
    text = "".join(page.read_text(encoding="utf-8") for page in (ROOT / "docs/api").glob("*.md"))
    public = {name for name in ta.__all__ if callable(getattr(ta, name))}
    assert public <= set(re.findall(r"transartm\.(\w+)", text))


def test_the_examples_of_the_commands_run(among_samples, capsys):
    for command in ["", *_COMMANDS]:
        capsys.readouterr()
        assert main([*command.split(), "--help"]) == 0
        examples = capsys.readouterr().out.partition("\nexamples:\n")[2]
        assert f"  transartm {command}" in examples
        run_commands(examples)


def modules_with_examples():
    package = Path(ta.__file__).parent
    for path in sorted(package.rglob("*.py")):
        if ">>> " in path.read_text(encoding="utf-8"):
            parts = path.relative_to(package.parent).with_suffix("").parts
            yield ".".join(parts).removesuffix(".__init__")


@pytest.mark.parametrize("name", list(modules_with_examples()))
def test_the_examples_of_the_docstrings_run(name, among_samples):
    names = {"ta": ta, **{public: getattr(ta, public) for public in ta.__all__}}
    result = doctest.testmod(importlib.import_module(name), extraglobs=names)
    assert result.attempted > 0 and result.failed == 0
