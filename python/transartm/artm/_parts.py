"""What regularizers and scores share, and the sets of them that a model holds."""

from __future__ import annotations

import copy
import dataclasses
import uuid
import warnings
from collections.abc import Iterable, Iterator
from typing import Any, ClassVar, Generic, TypeVar

from transartm import _core
from transartm.artm import _configs, _schema
from transartm.artm._support import DEFAULT_CLASS, DEFAULT_EPS, ArgumentError, as_list
from transartm.artm.dictionary import Dictionary

_LISTS = ("topic_names", "class_ids", "transaction_typenames")


class _Config:
    """Reads as a new message. Setting it fills the attributes that are None."""

    def __get__(self, part: Part | None, owner: type | None = None) -> Any:
        if part is None:
            return None
        name = part.config_name()
        return _schema.message_class(name)(**_configs.to_fields(name, part._attributes()))

    def __set__(self, part: Part, config: Any) -> None:
        if config is None:
            return
        if type(config).__name__ != part.config_name():
            raise ArgumentError(
                f"config must be a {part.config_name()}, not {type(config).__name__}"
            )
        values = _configs.to_attributes(part.config_name(), _schema.from_message(config))
        for name, value in part._attributes().items():
            if value is None and name in values:
                setattr(part, name, values[name])


# The default of a part's last field.
CONFIG: Any = _Config()


@dataclasses.dataclass(eq=False, repr=False)
class Part:
    """Every argument is an attribute, and a new value acts from the model's next call on."""

    # For arguments that are None.
    _DEFAULTS: ClassVar[dict[str, Any]] = {}

    name: Any = None

    def __post_init__(self) -> None:
        defaults = {
            "name": f"{type(self).__name__}:{uuid.uuid4()}",
            "class_id": DEFAULT_CLASS,
            "eps": DEFAULT_EPS,
            **self._DEFAULTS,
        }
        for name, value in self._attributes().items():
            if name in _LISTS:
                setattr(self, name, as_list(value))
            elif value is None:
                setattr(self, name, defaults.get(name))

    def __repr__(self) -> str:
        return f"{type(self).__name__}(name={self.name!r})"

    @classmethod
    def config_name(cls) -> str:
        """The name of its class in `artm.messages`."""
        names = (each.__name__.removesuffix("Regularizer") + "Config" for each in cls.__mro__)
        return next(name for name in names if name in _schema.MESSAGES)

    def _attributes(self) -> dict[str, Any]:
        names = (field.name for field in dataclasses.fields(self) if field.name != "config")
        return {name: getattr(self, name) for name in names}

    def _class_ids(self) -> list[str]:
        attributes = self._attributes()
        return as_list(attributes.get("class_ids", attributes.get("class_id")))

    def _dictionary(self) -> _core.BigArtmDictionary | None:
        wanted = self._attributes().get("dictionary") or None
        found = Dictionary.find(wanted)
        if wanted is not None and found is None:
            warnings.warn(
                f"{self.name!r} lacks its dictionary {wanted!r}. Assign one to its `dictionary`",
                stacklevel=2,
            )
        return None if found is None else found._core


_P = TypeVar("_P", bound=Part)


class Parts(Generic[_P]):
    """A model's regularizers or scores, by name."""

    def __init__(self, kind: type[_P], parts: Iterable[_P] | None = None) -> None:
        self._kind = kind
        self.data: dict[str, _P] = {}
        for part in parts or ():
            self.add(part)

    def add(self, part: _P, overwrite: bool = False) -> None:
        """Raises AttributeError for a name that is taken, unless `overwrite` is set."""
        if not isinstance(part, self._kind):
            raise TypeError(
                f"expected a {self._kind.__name__.lower()} of transartm.artm, not {part!r}"
            )
        if part.name in self.data and not overwrite:
            raise AttributeError(
                f"the name {part.name!r} is taken; pass overwrite=True to replace it"
            )
        self.data[part.name] = part

    def size(self) -> int:
        return len(self.data)

    def copies(self) -> list[_P]:
        return [copy.copy(part) for part in self.data.values()]

    def __len__(self) -> int:
        return len(self.data)

    def __iter__(self) -> Iterator[str]:
        return iter(self.data)

    def __getitem__(self, name: str) -> _P:
        return self.data[name]

    def __setitem__(self, name: str, part: _P) -> None:
        part.name = name
        self.add(part, overwrite=True)

    def __repr__(self) -> str:
        return f"[{', '.join(self.data)}]"
