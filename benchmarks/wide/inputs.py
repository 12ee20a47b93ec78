"""What a case starts from: the files of one shape at one size, each made when first needed."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
import scipy.sparse as sp

import transartm as ta
from wide.child import in_child
from wide.shapes import Shape

FIT_PASSES = 6


@dataclass(frozen=True)
class Input:
    name: str
    shape: Shape
    folder: Path  # kept between runs
    scratch: Path  # empty, for what the case writes
    threads: int

    def file(self, name: str, write: Callable[[Path], object]) -> Path:
        path = self.folder / name
        if not path.exists():
            draft = self.folder / "drafts" / name
            shutil.rmtree(draft, ignore_errors=True)
            draft.parent.mkdir(parents=True, exist_ok=True)
            in_child(lambda: write(draft) is None)
            draft.rename(path)
        return path

    def parquet(self) -> Path:
        return self.file("table.parquet", lambda path: self.shape.table().to_parquet(path))

    def csv(self) -> Path:
        return self.file("table.csv", lambda path: self.table().to_csv(path, index=False))

    def batches(self) -> Path:
        return self.file("batches", lambda path: self.from_table(self.parquet(), folder=path))

    def vw(self) -> Path:
        return self.file("data.vw", lambda path: self.data().to_vowpal_wabbit(path))

    def model_file(self) -> Path:
        return self.file(
            "topics.model", lambda path: self.new_model().fit_offline(self.data(), 3).save(path)
        )

    @property
    def block(self) -> dict[str, str]:
        """The arguments that name the items' block of Phi."""
        return {"modality": "item", "transaction_type": "type0"}

    @property
    def columns(self) -> list[str]:
        return ["item", *self.shape.contexts]

    def table(self) -> pd.DataFrame:
        return pd.read_parquet(self.parquet())

    def from_table(self, table: object, **options: Any) -> ta.Collection:
        types = {f"type{k}": self.columns for k in range(self.shape.types)}
        type_column = "kind" if len(types) > 1 else None
        return ta.Collection.from_table(table, "owner", types, type_column=type_column, **options)

    def data(self) -> ta.Collection:
        """It streams from disk, as it does for C++ and the command line."""
        return ta.Collection.read(self.batches())

    def documents(self) -> list[list[str]]:
        return self.table()["item"].to_numpy().reshape(self.shape.containers, -1).tolist()

    def texts(self) -> list[str]:
        return [" ".join(words) for words in self.documents()]

    def counts(self) -> sp.csr_matrix:
        def write(path: Path) -> None:
            sp.save_npz(path, self.data().to_counts(**self.block)[0], compressed=False)

        return sp.csr_matrix(sp.load_npz(self.file("counts.npz", write)))

    def new_model(self, **settings: Any) -> ta.MasterModel:
        return ta.MasterModel(self.shape.topics, num_threads=self.threads, **settings)

    def model(self) -> ta.MasterModel:
        model = ta.MasterModel.load(self.model_file())
        model.num_threads = self.threads
        return model
