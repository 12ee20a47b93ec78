"""The passes that turn chunks of texts into a collection."""

from __future__ import annotations

import contextlib
import dataclasses
import pickle
import tempfile
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from transartm import _core
from transartm._output import Output
from transartm._progress import ProgressBar
from transartm._texts.columns import Chunk
from transartm._texts.settings import Collocations, TextSettings
from transartm.dictionary import frequency_filter


def read_chunks(
    chunks: Iterable[Chunk],
    settings: TextSettings,
    output: Output,
    num_threads: int | None,
    metadata: Callable[[], _core.Metadata],
) -> _core.Collection:
    """Read once. `metadata` is called after the last chunk."""
    reader = _core.TextReader(
        settings.options(num_threads),
        output.build_options(settings.keep_order),
        output.folder,
        output.overwrite,
    )
    with contextlib.closing(reader), ProgressBar("Reading") as progress:
        done = 0
        for ids, fields in chunks:
            reader.add(ids, fields)
            done += len(ids)
            progress("texts", done, 0)
        return reader.finish(metadata())


@contextlib.contextmanager
def learning_collocations(
    chunks: Iterable[Chunk],
    wanted: Collocations,
    settings: TextSettings,
    output: Output,
    num_threads: int | None,
) -> Iterator[Iterable[Chunk]]:
    """Put the texts' collocations into the settings, and give the chunks to be read again."""
    counting = dataclasses.replace(
        settings, ngrams=wanted.max_words, sentences=False, keep_order=False
    )
    with _replayable(chunks, output) as replay:
        with output.scratch() as scratch:
            no_metadata = _core.Metadata("", "", {}, {})
            counts = read_chunks(replay(), counting, scratch, num_threads, lambda: no_metadata)
            settings.collocations = _core.find_collocations(
                counts, wanted.min_count, wanted.threshold
            )
            del counts
        yield replay()


@contextlib.contextmanager
def _replayable(chunks: Iterable[Chunk], output: Output) -> Iterator[Callable[[], Iterator[Chunk]]]:
    """Keep the chunks, on disk if that is where the collection goes."""
    with output.scratch() as scratch:
        if scratch.folder is None:
            yield list(chunks).__iter__
            return
        with tempfile.TemporaryFile(dir=scratch.folder) as file:
            count = 0
            for chunk in chunks:
                pickle.dump(chunk, file)
                count += 1

            def replay() -> Iterator[Chunk]:
                file.seek(0)
                return (pickle.load(file) for _ in range(count))

            yield replay


def filter_words(
    data: _core.Collection,
    bounds: dict[str, Any],
    labels: Iterable[str],
    settings: TextSettings,
    output: Output,
) -> _core.Collection:
    """Filter what the texts gave, and note the too frequent vertices for texts to come."""
    dictionary = _core.Dictionary(data)
    vocabulary = dictionary.vocabulary
    modalities = [name for name in vocabulary.modalities if name not in labels]
    if bounds["max_df"] is not None:
        allowed = dictionary.filter(frequency_filter({"max_df": bounds["max_df"]}, modalities))
        for block, modality in enumerate(vocabulary.modalities):
            names = vocabulary.names(block)
            frequent = [name for name in names if allowed.find(modality, name) is None]
            settings.excluded.setdefault(modality, []).extend(frequent)
    old = data.metadata
    data = data.with_metadata(
        _core.Metadata(
            old.container_name, old.container_dtype, old.modalities, settings.attributes()
        )
    )
    kept = dictionary.filter(frequency_filter(bounds, modalities))
    everything = _core.BlockChoice(None, None)
    with ProgressBar("Filtering") as progress:
        return _core.filter_collection(data, everything, kept, None, output.target(), progress)
