"""What user-defined regularizers and scores share, and their way through a model file."""

from __future__ import annotations

import ast
import dataclasses
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, ClassVar

from transartm import _core

if TYPE_CHECKING:
    import numpy.typing as npt

# The parameter that holds an object's attributes, as a Python literal.
_ATTRIBUTES = "python_attributes"
_NO_LITERAL = (ValueError, TypeError, SyntaxError, RecursionError, MemoryError)


class UserDefined:
    """A subclass's `kind` is its name, unless it sets one."""

    kind: ClassVar[str]
    name: str | None

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "kind" not in vars(cls):
            cls.kind = cls.__name__

    def _common_parameters(self, base: type[Any]) -> dict[str, Any]:
        """The fields of `base`, and all attributes too if a file can hold them as plain data."""
        parameters = {field.name: getattr(self, field.name) for field in dataclasses.fields(base)}
        text = repr(vars(self))
        try:
            if ast.literal_eval(text) == vars(self):
                parameters[_ATTRIBUTES] = text
        except _NO_LITERAL:
            pass  # `restore` then asks for the object
        return parameters

    def _checked(self, method: str, value: Any, shape: tuple[int, ...]) -> npt.NDArray[Any]:
        import numpy as np

        source = f"{self.name or self.kind}.{method}"
        if value is None:
            raise TypeError(f"{source} must return an array, not None")
        with np.errstate(over="ignore"):
            array = np.asarray(value, dtype=np.float32)
        if not np.isfinite(array).all():
            raise ValueError(f"{source} returned values that are NaN or infinite")
        try:
            return np.broadcast_to(array, shape)
        except ValueError:
            raise ValueError(f"{source} must fit the shape {shape}, not {array.shape}") from None


@dataclasses.dataclass(frozen=True)
class Missing:
    """Stands in a loaded model for a user-defined regularizer or score, whose code no file holds.

    It is saved again unchanged. See `MasterModel.restore`.
    """

    kind: str
    name: str
    parameters: Mapping[str, list[Any]] = dataclasses.field(repr=False)

    @property
    def is_score(self) -> bool:
        return self.parameters["user_defined"] == ["score"]

    def _build(self) -> _core.Regularizer | _core.Score:
        make = _core.missing_score if self.is_score else _core.missing_regularizer
        return make(self.kind, dict(self.parameters))

    def _replacement(self, given: UserDefined | type[UserDefined]) -> UserDefined | None:
        """The object itself if it has this name, or a new one if it is the class of this kind."""
        if not isinstance(given, type):
            return given if (given.name or given.kind) == self.name else None
        if given.kind != self.kind:
            return None
        part = given.__new__(given)
        try:
            vars(part).update(ast.literal_eval(self.parameters[_ATTRIBUTES][0]))
        except (LookupError, *_NO_LITERAL):
            raise ValueError(
                f"the file lacks the attributes of {self.name!r}, as it holds only numbers, "
                "strings and containers of them; give restore an object instead of the class"
            ) from None
        return part


def python_part(base: Any, part: _core.Regularizer | _core.Score) -> Any:
    """The Python object for one of a model's regularizers or scores."""
    if (owner := _core.owner_of(part)) is not None:
        return owner
    kind, parameters = part.spec()
    if "user_defined" in parameters:
        return Missing(kind, "".join(parameters.get("name", ())) or kind, parameters)
    return base._from_parameters(kind, parameters)


def owners(model: _core.MasterModel) -> dict[str, list[Any]]:
    """For each regularizer and score, its user-defined object or None."""
    options = model.options
    return {
        name: [_core.owner_of(part) for part in getattr(options, name)]
        for name in ("regularizers", "scores")
    }


def give_back(model: _core.MasterModel, objects: Mapping[str, list[Any]]) -> None:
    """Put the objects that `owners` returned in place of their stand-ins."""
    if all(each is None for listed in objects.values() for each in listed):
        return
    options = model.options
    for name, listed in objects.items():
        pairs = zip(getattr(options, name), listed, strict=True)
        setattr(options, name, [part if own is None else own._build() for part, own in pairs])
    model.options = options


def restore(model: _core.MasterModel, given: tuple[Any, ...]) -> None:
    """See `MasterModel.restore`."""
    options = model.options
    missing = {
        (name, position): python_part(None, part)
        for name in ("regularizers", "scores")
        for position, part in enumerate(getattr(options, name))
        if "user_defined" in part.spec()[1]
    }
    objects = {name: [None] * len(listed) for name, listed in owners(model).items()}
    for each in given:
        if not issubclass(each if isinstance(each, type) else type(each), UserDefined):
            raise TypeError(f"restore takes user-defined classes or their objects, not {each!r}")
        found: dict[tuple[str, int], Any] = {
            place: part
            for place, stand_in in missing.items()
            if (part := stand_in._replacement(each)) is not None
        }
        if not found:
            names = [stand_in.name for stand_in in missing.values()]
            raise ValueError(f"{each!r} matches nothing that the model is missing: {names}")
        if len(found) > 1 and not isinstance(each, type):
            raise ValueError(f"several missing parts have the name of {each!r}; assign them anew")
        for (name, position), part in found.items():
            objects[name][position] = part
    give_back(model, objects)
