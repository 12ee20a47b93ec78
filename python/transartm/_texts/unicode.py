"""What the C++ reader needs to know of Unicode, taken from Python's own tables."""

from __future__ import annotations

import functools
import unicodedata

from transartm._core import CharacterClass

_SCRIPTS = {
    CharacterClass.IDEOGRAPH: ("CJK", "IDEOGRAPHIC"),
    CharacterClass.KATAKANA: ("KATAKANA", "HALFWIDTH KATAKANA"),
    CharacterClass.UNSPACED: ("HIRAGANA", "THAI", "LAO", "KHMER", "MYANMAR"),
}
_FULL_STOPS = ("FULL STOP", "QUESTION MARK", "EXCLAMATION MARK", "DANDA")
_APOSTROPHES = "\N{RIGHT SINGLE QUOTATION MARK}\N{MODIFIER LETTER APOSTROPHE}"
_JOINERS = _APOSTROPHES + "\N{HEBREW PUNCTUATION GERESH}\N{HEBREW PUNCTUATION GERSHAYIM}"
_SPACES = "\N{ZERO WIDTH SPACE}\N{HYPHEN}\N{NON-BREAKING HYPHEN}"
# Persian and Indic spelling uses these two; other invisible characters only steer the layout.
_SPELLING_CONTROLS = "\N{ZERO WIDTH NON-JOINER}\N{ZERO WIDTH JOINER}"


@functools.cache
def classify(code_point: int) -> CharacterClass:
    """Return the part that a character beyond ASCII plays in cutting text into words."""
    character = chr(code_point)
    category = unicodedata.category(character)
    name = unicodedata.name(character, "")
    if character in _JOINERS:
        return CharacterClass.JOINER
    if character.isspace() or character in _SPACES:
        return CharacterClass.SPACE
    if category[0] == "M" or category == "Cf" or (category == "Lm" and "SOUND MARK" in name):
        return CharacterClass.MARK
    if category == "Nd":
        return CharacterClass.DIGIT
    if category[0] == "L" or category == "Nl":
        kinds = (kind for kind, scripts in _SCRIPTS.items() if name.startswith(scripts))
        return next(kinds, CharacterClass.LETTER)
    if category == "Po" and name.endswith(_FULL_STOPS):
        return CharacterClass.FULL_STOP
    return CharacterClass.PUNCTUATION


@functools.cache
def _visible_form(character: str) -> str:
    if character in _APOSTROPHES:
        return "'"
    is_layout = unicodedata.category(character) == "Cf" and character not in _SPELLING_CONTROLS
    return "" if is_layout or "VARIATION SELECTOR" in unicodedata.name(character, "") else character


def normalize(spelling: str, fold_case: bool) -> str:
    """Return the one form shared by all ways to encode a word."""
    word = "".join(map(_visible_form, spelling)).rstrip(_SPELLING_CONTROLS) or spelling
    # NFKC, which undoes ligatures and full-width letters, would take Thai and Lao vowels apart.
    is_unspaced = bool(word) and classify(ord(word[0])) == CharacterClass.UNSPACED
    word = unicodedata.normalize("NFC" if is_unspaced else "NFKC", word)
    if not fold_case:
        return word
    word = word.casefold().replace("i\N{COMBINING DOT ABOVE}", "i")  # from a Turkish capital
    if len(word) > 1 and word.endswith("\N{GREEK SMALL LETTER SIGMA}"):
        word = word[:-1] + "\N{GREEK SMALL LETTER FINAL SIGMA}"
    return unicodedata.normalize("NFC", word)
