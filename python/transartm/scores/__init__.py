"""Quality measures, for `MasterModel(scores=[...])`, `evaluate` and `topic_scores`."""

from transartm.scores._base import Score
from transartm.scores._basic import ClassPrecision, Perplexity, PhiSparsity, ThetaSparsity
from transartm.scores._coherence import coherence
from transartm.scores._custom import CustomScore, CustomThetaScore
from transartm.scores._topics import BackgroundShare, Diversity, Npmi, TopicKernel, TopicMass, UMass

__all__ = [
    "BackgroundShare",
    "ClassPrecision",
    "CustomScore",
    "CustomThetaScore",
    "Diversity",
    "Npmi",
    "Perplexity",
    "PhiSparsity",
    "Score",
    "ThetaSparsity",
    "TopicKernel",
    "TopicMass",
    "UMass",
    "coherence",
]
