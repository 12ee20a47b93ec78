"""The bases of regularizers written in Python. See docs/extending.md."""

from __future__ import annotations

import abc
from typing import TYPE_CHECKING, Any

from transartm import _core
from transartm._user_defined import UserDefined
from transartm._views import BatchView, ModelView
from transartm.regularizers._base import Regularizer

if TYPE_CHECKING:
    import numpy.typing as npt


class CustomPhi(UserDefined, Regularizer, abc.ABC):
    """Derive from this for a regularizer of Phi. The library applies the scope and coefficient."""

    @abc.abstractmethod
    def term(self, model: ModelView) -> npt.ArrayLike:
        """Return phi * dR/dphi for tau = 1, shaped as ``model.phi`` or broadcasting to that.

        It is called once for each M-step, with the old Phi and the new counts, on any thread.
        """

    def _build(self) -> _core.Regularizer:
        return _core.custom_phi(self, self.kind, self._common_parameters(Regularizer))

    def _call(self, state: tuple[Any, ...]) -> npt.NDArray[Any]:
        model = ModelView(*state)
        return self._checked("term", self.term(model), model.phi.shape)


class CustomTheta(UserDefined, Regularizer, abc.ABC):
    """Derive from this for a regularizer of Theta, with theta * dR/dtheta = term + slope * theta.

    Both methods are called once for each batch, in fitting and in inference, on any thread. They
    return values for tau = 1, shaped as containers x topics or broadcasting to that.
    """

    @abc.abstractmethod
    def term(self, model: ModelView, batch: BatchView) -> npt.ArrayLike:
        """Return a_td, for R = sum(a_td * ln theta_td)."""

    def slope(self, model: ModelView, batch: BatchView) -> npt.ArrayLike:
        """Return b_td, which adds sum(b_td * theta_td) to R."""
        return 0

    def _build(self) -> _core.Regularizer:
        constant = type(self).slope is CustomTheta.slope
        return _core.custom_theta(self, self.kind, self._common_parameters(Regularizer), constant)

    def _call(self, state: tuple[Any, ...], arrays: tuple[Any, ...]) -> tuple[Any, Any]:
        model = ModelView(*state)
        batch = BatchView(model, *arrays)
        shape = len(batch), model.phi.shape[1]
        return (
            self._checked("term", self.term(model, batch), shape),
            self._checked("slope", self.slope(model, batch), shape),
        )
