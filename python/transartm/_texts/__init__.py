"""The methods of `Collection` that read texts."""

from __future__ import annotations

import contextlib
import itertools
import os
import warnings
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, Literal, Self

from transartm import _core
from transartm._collection_part import CollectionPart
from transartm._counts import open_import
from transartm._output import Folder, Output
from transartm._texts import reading
from transartm._texts.columns import Chunk, Columns
from transartm._texts.conllu import ConlluReader
from transartm._texts.files import find_files
from transartm._texts.gensim import read_corpus
from transartm._texts.settings import Collocations, TextSettings, stop_list
from transartm._texts.sources import describe, read_documents
from transartm._texts.stop_words import ENGLISH_STOP_WORDS
from transartm.dictionary import as_names, frequency_filter

__all__ = ["ENGLISH_STOP_WORDS", "Collocations", "TextInput"]


class TextInput(CollectionPart):
    """A part of `Collection`."""

    @classmethod
    def from_texts(
        cls,
        texts: Any,
        ids: str | Iterable[object] | None = None,
        *,
        text: str | Iterable[str] | Mapping[str, str] | None = None,
        modalities: str | Iterable[str] | Mapping[str, Any] | None = None,
        like: Any = None,
        tokenizer: Callable[[str], Iterable[Any]] | None = None,
        lowercase: bool = True,
        stop_words: str | Iterable[str] | None = None,
        min_length: int = 1,
        keep_numbers: bool = True,
        min_df: float | None = None,
        max_df: float | None = None,
        min_tf: float | None = None,
        max_size: int | None = None,
        ngrams: int = 1,
        collocations: bool | Collocations | Iterable[str] = False,
        sentences: bool = False,
        keep_order: bool = False,
        encoding: str = "utf-8",
        pattern: str = "*",
        folder: Folder = None,
        overwrite: bool = False,
        batch_edges: int | None = None,
        num_threads: int | None = None,
    ) -> Self:
        """Cut texts in any script into words. By default no word is left out.

        Args:
            texts: Any iterable of strings, of token lists or of records (dicts); a dict or Series
                of texts by id; a DataFrame; or the path of a folder or a JSON Lines file.
            ids: One id for each text, or the field that holds it. By default the field "id", the
                index, the file's path within its folder, or else the position.
            text: The field that holds the text; "text" by default. A list of fields makes each a
                modality, and a dict maps fields to modalities.
            modalities: Labels, tags or named entities, kept as spelled: a list of fields, or a
                dict from modality to a field or to a sequence with a name, or a list of names,
                for each text. A folder's files have the field "folder".
            like: A model or collection whose texts these should be read like.
            tokenizer: Returns a text's words, or a list of words for each of its sentences.
                Like words in token lists, they are kept as spelled.
            lowercase: Fold the case of the words that the built-in tokenizer finds.
            stop_words: Words to leave out, in any case, or "english".
            min_length: Leave out words of fewer characters.
            keep_numbers: Keep words that have no letter.
            min_df, max_df, min_tf, max_size: As in `Dictionary.filter`; `modalities` pass whole.
            ngrams: Add the phrases of 2 to this many words as the modality "ngram".
            collocations: Add set phrases as the modality "collocation": True or a `Collocations`
                finds them in the texts, and a list names them.
            sentences: Make each sentence one transaction, of the type "sentence".
            keep_order: Keep the words in order instead of adding them up.
            encoding: That of the files.
            pattern: Which files of a folder to read, such as "*.txt".
            folder: Write the batches here as they come, and stream them from there.
            overwrite: Replace a collection that `folder` holds.
            batch_edges: The size of a batch.
            num_threads: All cores by default. The result does not depend on it.

        Examples:
            >>> Collection.from_texts(["Tea for two.", "Two for tea!"], stop_words=["for"])
            <Collection of 2 containers, 4 edges and 2 vertices>
        """
        settings = TextSettings(
            lowercase, stop_list(stop_words), min_length, keep_numbers, ngrams, sentences
        )
        if like is not None:
            if settings != TextSettings() or collocations is not False:
                raise ValueError(
                    "like brings its own lowercase, stop_words, min_length, keep_numbers, ngrams, "
                    "collocations and sentences; leave them out"
                )
            settings = TextSettings.stored_in(like)
        settings.keep_order = settings.keep_order or bool(keep_order)
        if text is not None or like is None:
            fields = "text" if text is None else text
            is_single = isinstance(fields, str)
            settings.text_fields = _by_name(
                {fields: _core.DEFAULT_MODALITY} if is_single else fields
            )
        bounds = {"min_df": min_df, "max_df": max_df, "min_tf": min_tf, "max_size": max_size}
        frequency_filter(bounds, None)  # refuses bad bounds before the long read
        output = Output(folder, overwrite, batch_edges)
        labels = _by_name(modalities)
        if ids is None and hasattr(texts, "iloc") and "id" not in getattr(texts, "columns", ()):
            ids = texts.index
        columns = Columns(settings.text_fields, ids, labels, tokenizer, settings.sentences)
        chunks = _note_tokenizing(
            columns.chunks(read_documents(texts, encoding, pattern)), columns, settings
        )

        def metadata() -> _core.Metadata:
            return columns.metadata(settings.attributes())

        with contextlib.ExitStack() as stack:
            if collocations is True or isinstance(collocations, Collocations):
                wanted = Collocations() if collocations is True else collocations
                chunks = stack.enter_context(
                    reading.learning_collocations(chunks, wanted, settings, output, num_threads)
                )
            elif collocations is not False:
                settings.look_for(collocations)
            is_filtered = any(bound is not None for bound in bounds.values())
            first = stack.enter_context(output.scratch()) if is_filtered else output
            data = reading.read_chunks(chunks, settings, first, num_threads, metadata)
            if is_filtered:
                data = reading.filter_words(data, bounds, labels, settings, output)
        if columns.missing:
            warnings.warn(
                f"missing texts were read as empty: {len(columns.missing):,}, the first at "
                f"{describe(columns.missing[0])}",
                stacklevel=2,
            )
        return cls(data)

    @classmethod
    def from_conllu(
        cls,
        path: str | os.PathLike[str],
        *,
        container: Literal["document", "sentence"] = "document",
        lemmas: bool = True,
        lowercase: bool = True,
        pos: Iterable[str] | None = None,
        relations: Iterable[str] | None = None,
        by_relation: bool = False,
        words: bool = False,
        keep_order: bool = False,
        encoding: str = "utf-8",
        pattern: str = "*.conll*",
        folder: Folder = None,
        overwrite: bool = False,
        batch_edges: int | None = None,
    ) -> Self:
        """Read dependency trees as transactions of the type "dependency": a head and a dependent.

        Args:
            path: A CoNLL-U file, gzipped or not, or a folder of them.
            container: A document starts at each ``# newdoc`` and at the top of each file.
            lemmas: Take a word's lemma where the file gives one.
            lowercase: Fold the case of words.
            pos: The parts of speech to keep, such as ["NOUN", "VERB"]; by default all but
                punctuation. A transaction needs both its words.
            relations: The relations to keep, such as ["nsubj", "obj"]; "obl" covers "obl:agent".
            by_relation: Make each relation a transaction type of its own.
            words: Also add each word alone, in the modality "word".
            keep_order, encoding, pattern, folder, overwrite, batch_edges: As in `from_texts`.
        """
        if container not in ("document", "sentence"):
            raise ValueError(f'container must be "document" or "sentence", not {container!r}')
        reader = ConlluReader(
            by_sentence=container == "sentence",
            lemmas=lemmas,
            lowercase=lowercase,
            pos=as_names(pos),
            relations=as_names(relations),
            by_relation=by_relation,
            words=words,
            encoding=encoding,
        )
        root = Path(path)
        with open_import(batch_edges, None, keep_order, folder, overwrite) as target:
            for file in find_files(root, pattern):
                name = file.relative_to(root).as_posix() if root.is_dir() else file.name
                if reader.read(file, name, target) == 0:
                    raise ValueError(f"{file} holds no sentences")
            data = target.finish(_core.Metadata(container, "", {}, {}))
        if data.num_edges == 0:
            warnings.warn(f"{root} gives no transactions; check pos and relations", stacklevel=2)
        return cls(data)

    @classmethod
    def from_gensim(
        cls,
        corpus: Iterable[Iterable[tuple[int, float]]],
        dictionary: Any = None,
        ids: Iterable[object] | None = None,
        *,
        folder: Folder = None,
        overwrite: bool = False,
        batch_edges: int | None = None,
    ) -> Self:
        """Read a gensim corpus, in one pass.

        Args:
            corpus: Documents that are lists of (word id, weight), such as an MmCorpus.
            dictionary: Gives the word of an id: a gensim Dictionary, a dict or a list. By default
                the corpus's own, or else the words are their numbers.
            ids: One id for each document; by default its position.
            folder, overwrite, batch_edges: As in `from_texts`.
        """
        with open_import(batch_edges, None, False, folder, overwrite) as target:
            return cls(read_corpus(corpus, dictionary, ids, target))


def _by_name(names: Any) -> dict[str, Any]:
    """Read a list of names as each standing for itself."""
    if isinstance(names, Mapping):
        return dict(names)
    return {name: name for name in as_names(names) or []}


def _note_tokenizing(
    chunks: Iterable[Chunk], columns: Columns, settings: TextSettings
) -> Iterable[Chunk]:
    """Read ahead until it is clear who cuts the words."""
    chunks = iter(chunks)
    ahead = []
    for chunk in chunks:
        ahead.append(chunk)
        if columns.kind is not None:
            break
    if settings.tokenized and columns.kind == _core.FieldKind.TEXT:
        raise ValueError(
            "the texts of `like` were cut by a tokenizer of your own, which cannot be stored: "
            "pass it as tokenizer=, or pass lists of tokens"
        )
    settings.tokenized = settings.tokenized or columns.kind == _core.FieldKind.TOKENS
    return itertools.chain(ahead, chunks)
