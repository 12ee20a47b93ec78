"""The command's batches and dictionary."""

from __future__ import annotations

import argparse
from pathlib import Path

from transartm.artm import _batch_files
from transartm.artm._command import specs
from transartm.artm.batches_utils import BatchVectorizer
from transartm.artm.dictionary import Dictionary, gathered, with_pairs
from transartm.cli._messages import UsageError


def batches(arguments: argparse.Namespace, scratch: Path) -> BatchVectorizer | None:
    """A text becomes batches in --save-batches, or else in `scratch`."""
    text = arguments.read_vw_corpus or arguments.read_uci_docword
    sources = (arguments.read_vw_corpus, arguments.read_uci_docword, arguments.use_batches)
    if sum(source is not None for source in sources) > 1:
        raise UsageError("give one of --read-vw-corpus, --read-uci-docword and --use-batches")
    if arguments.read_uci_docword and not arguments.read_uci_vocab:
        raise UsageError("--read-uci-docword needs --read-uci-vocab")
    if text is None:
        if arguments.save_batches:
            raise UsageError("--save-batches needs --read-vw-corpus or --read-uci-docword")
        return BatchVectorizer(data_path=arguments.use_batches) if arguments.use_batches else None
    folder = arguments.save_batches or scratch
    vocabulary = arguments.read_uci_vocab if arguments.read_uci_docword else None
    with _batch_files.parsed_text(text, vocabulary, arguments.batch_size, scratch) as data:
        folder.mkdir(parents=True, exist_ok=True)
        paths = _batch_files.write_batches(data, folder, "code", [])
    for path in _batch_files.old_batches(folder, paths):  # only --force gets past any
        Path(path).unlink()
    return BatchVectorizer([Path(path).name for path in paths], data_path=folder)


def dictionary(arguments: argparse.Namespace, data: BatchVectorizer | None) -> Dictionary | None:
    if arguments.use_dictionary:
        result = Dictionary(dictionary_path=arguments.use_dictionary)
    elif data is not None:
        result = Dictionary._around(gathered(data._corpus(), arguments.read_uci_vocab))
    else:
        return None
    if arguments.read_cooc:
        result._core = with_pairs(result._core, arguments.read_cooc, symmetric=False)
    bounds: dict[str, float] = {}
    for side in ("min_df", "max_df"):
        if text := getattr(arguments, f"dictionary_{side}"):
            value = specs.number(f"--dictionary-{side.replace('_', '-')}", text.removesuffix("%"))
            bounds |= {f"{side}_rate": value / 100} if text.endswith("%") else {side: value}
    result._core = result._core.filter({**bounds, "max_dictionary_size": arguments.dictionary_size})
    return result
