"""Quality measures, for `MasterModel(scores=[...])` and `MasterModel.evaluate`."""

from transartm.scores._base import Score
from transartm.scores._basic import Perplexity, PhiSparsity, ThetaSparsity

__all__ = ["Perplexity", "PhiSparsity", "Score", "ThetaSparsity"]
