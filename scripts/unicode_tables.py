"""Write cpp/src/text/unicode_tables.inc, so that C++ cuts texts as the Python package does."""

import sys
import textwrap
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path

from transartm._core import CharacterClass
from transartm._texts.unicode import classify, normalize

TARGET = Path(__file__).parents[1] / "cpp/src/text/unicode_tables.inc"
BEYOND_ASCII = range(0x80, sys.maxunicode + 1)
BETWEEN_WORDS = (CharacterClass.SPACE, CharacterClass.PUNCTUATION, CharacterClass.FULL_STOP)


def class_runs() -> Iterator[str]:
    previous = None
    for code in BEYOND_ASCII:
        if (kind := classify(code)) != previous:
            yield f"{{{code:#x},k{kind.name.title().replace('_', '')}}}"
        previous = kind


def inside_word(character: str, fold_case: bool) -> str:
    if classify(ord(character)) == CharacterClass.UNSPACED:
        return normalize(character, fold_case)
    return normalize(f"0{character}0", fold_case)[1:-1]


def replacements(fold_case: bool) -> Iterator[str]:
    """Case is folded after the standard form is taken, so only that form's characters need it."""
    runs: list[tuple[int, int, str]] = []
    for code in BEYOND_ASCII:
        old = chr(code)
        if classify(code) in BETWEEN_WORDS or (fold_case and inside_word(old, False) != old):
            continue
        if (new := inside_word(old, fold_case)) == old:
            continue
        first, last, start = runs[-1] if runs else (0, 0, "")
        if code == last + 1 and new == "".join(chr(ord(c) + code - first) for c in start):
            runs[-1] = first, code, start
        else:
            runs.append((code, code, new))
    for first, last, start in runs:
        escaped = "".join(f"\\x{ord(c):x}" for c in start)
        yield f'{{{first:#x},{last - first + 1},U"{escaped}"}}'


def compositions() -> Iterator[str]:
    triples = []
    for code in BEYOND_ASCII:
        parts = unicodedata.decomposition(chr(code)).split()
        if len(parts) == 2 and parts[0][0] != "<" and unicodedata.is_normalized("NFC", chr(code)):
            triples.append((int(parts[0], 16), int(parts[1], 16), code))
    return (f"{{{{{base:#x},{mark:#x}}},{code:#x}}}" for base, mark, code in sorted(triples))


def table(declaration: str, rows: Iterable[str]) -> str:
    lines = textwrap.fill(", ".join(rows), 100, break_long_words=False)
    return f"\nconstexpr {declaration}[] = {{\n{lines}}};\n"


if __name__ == "__main__":
    TARGET.write_text(
        "// Written by scripts/unicode_tables.py from the Unicode Character Database "
        f"{unicodedata.unidata_version}.\n"
        + table("ClassRun kClassRuns", class_runs())
        + table("Replacement kStandardForms", replacements(False))
        + table("Replacement kFoldedCases", replacements(True))
        + table("Composition kCompositions", compositions())
    )
