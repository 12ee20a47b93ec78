"""Fit or apply a model with the flags and files of BigARTM's command.

A --regularizer is "TAU KIND #topics @classes !dictionary", and a --score is "KIND(NUMBER) #topics
@classes !dictionary". The last three parts are optional; topics and classes are lists with commas.
"""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import Any

from transartm.cli._values import whole_number

EXAMPLES = """\
  transartm bigartm -c corpus.vw --save-batches corpus_batches --save-dictionary corpus.dict
  transartm bigartm --use-batches corpus_batches -t "obj:4;bg" -p 10 \\
    --regularizer "0.05 SparsePhi #obj" --save-model phi.bin
  transartm bigartm -c corpus.vw --load-model phi.bin --write-predictions theta.csv"""

_FILE: dict[str, Any] = {"type": Path, "metavar": "FILE"}
_FOLDER: dict[str, Any] = {"type": Path, "metavar": "FOLDER"}
_SWITCH: dict[str, Any] = {"action": "store_true"}
_LIST: dict[str, Any] = {"action": "extend", "nargs": "+", "default": [], "metavar": "SPEC"}


def _count(least: int, default: int | None = None) -> dict[str, Any]:
    return {"type": whole_number(least), "default": default, "metavar": "N"}


def _number(default: float) -> dict[str, Any]:
    return {"type": float, "default": default, "metavar": "X"}


_FLAGS = {
    "input": [
        ("-c --read-vw-corpus", _FILE, "a Vowpal Wabbit file"),
        ("-d --read-uci-docword", _FILE, "a UCI docword file"),
        ("-v --read-uci-vocab", _FILE, "a UCI vocabulary, which also limits the dictionary"),
        ("--read-cooc", _FILE, "co-occurrences for the dictionary"),
        ("--use-batches", _FOLDER, "batches, instead of a text"),
        ("--batch-size", _count(1, 500), "documents in a batch"),
    ],
    "dictionary": [
        ("--use-dictionary", _FILE, "a binary dictionary, instead of the data's"),
        ("--dictionary-min-df", {"metavar": "N"}, "drop tokens in fewer documents; N or N%%"),
        ("--dictionary-max-df", {"metavar": "N"}, "drop tokens in this many or more; N or N%%"),
        ("--dictionary-size", _count(1), "keep at most this many tokens"),
        ("--cooc-window", _count(1, 5), "pair a token with this many after it"),
        ("--cooc-min-tf", _number(0), "drop rarer pairs"),
        ("--cooc-min-df", _count(0, 0), "drop pairs in fewer documents"),
    ],
    "model": [
        ("-t --topics", {}, 'a number (16), or groups such as "obj:10;bg:2"'),
        ("--use-modality", {"metavar": "CLASSES"}, 'classes and weights, such as "@word,@tag:5"'),
        ("--predict-class", {"metavar": "CLASS"}, "the class whose tokens are labels"),
        ("--load-model", _FILE, "start from this Phi"),
        ("--rand-seed", {"type": int, "default": -1, "metavar": "N"}, "for the initial Phi"),
    ],
    "training": [
        ("-p --num-collection-passes", _count(0, 0), "passes over the data"),
        ("--num-document-passes", _count(1, 10), "passes over a document"),
        ("--update-every", _count(0, 0), "batches between updates of Phi; 0 is offline"),
        ("--tau0", _number(1024), "online update k weighs (tau0 + k)^-kappa"),
        ("--kappa", _number(0.7), "see --tau0"),
        ("--asynchronous", _SWITCH, "go on while Phi is updated"),
        ("--reuse-theta", _SWITCH, "start a document from its last theta"),
        ("--threads", {"type": int, "metavar": "N"}, "default: one for each core"),
        ("--time-limit", _count(0, 0), "start no pass after this many milliseconds; 0 is none"),
        ("--regularizer", _LIST, 'such as "0.1 SparsePhi #obj @word"'),
        ("--score", _LIST, 'shown after each pass, such as "SparsityPhi @word"'),
        ("--final-score", _LIST, 'shown at the end, such as "TopTokens(12)"'),
        ("--score-level", {"type": int, "choices": range(4), "default": 2}, "usual scores to add"),
    ],
    "output": [
        ("--save-model", _FILE, "Phi, in BigARTM's format"),
        ("--save-batches", _FOLDER, "the text as batches"),
        ("--save-dictionary", _FILE, "the binary dictionary"),
        ("--write-model-readable", _FILE, "Phi as CSV"),
        ("--write-dictionary-readable", _FILE, "the dictionary as text"),
        ("--write-predictions", _FILE, "Theta as CSV"),
        ("--write-class-predictions", _FILE, "each document's likeliest label as CSV"),
        ("--write-scores", _FILE, "the scores of each pass as CSV"),
        ("--write-vw-corpus", _FILE, "the data as Vowpal Wabbit text"),
        ("--write-cooc-tf", _FILE, "how often tokens meet"),
        ("--write-cooc-df", _FILE, "in how many documents they meet"),
        ("--write-ppmi-tf", _FILE, "positive PMI from the first"),
        ("--write-ppmi-df", _FILE, "positive PMI from the second"),
        ("--csv-separator", {"default": ";", "metavar": "LETTER"}, 'one letter, or "tab"'),
        ("--force", _SWITCH, "replace existing outputs"),
    ],
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    for title, flags in _FLAGS.items():
        group = parser.add_argument_group(title)
        for names, settings, text in flags:
            default = " (default: %(default)s)" if settings.get("default") else ""
            group.add_argument(*names.split(), help=text + default, **settings)


def run(arguments: argparse.Namespace) -> None:
    from transartm.artm import _command

    _command.run(arguments)
