"""The base of the classes that `Collection` is made of."""

from transartm import _core


class CollectionPart:
    def __init__(self, core: _core.Collection) -> None:
        self._core = core
