"""Topic models of transactions and texts, with additive regularization."""

from transartm import _core, regularizers, scores
from transartm._core import FitError, FormatError, NotFittedError
from transartm._dask import distribute
from transartm._loading import load
from transartm._texts import ENGLISH_STOP_WORDS, Collocations
from transartm._user_defined import Missing
from transartm._views import BatchView, ModelView
from transartm.collection import Collection
from transartm.dictionary import Dictionary
from transartm.evaluation import RankingTask, evaluate
from transartm.hierarchy import Hierarchy, TopicNode
from transartm.model import MasterModel
from transartm.recommender import Recommender
from transartm.search import SearchIndex
from transartm.segments import topic_order, topic_transitions
from transartm.simulation import Simulation, simulate
from transartm.streams import ThetaTracker
from transartm.summary import Summary
from transartm.tuning import Range, Tuning, tune

__version__ = _core.version()

__all__ = [
    "BatchView",
    "Collection",
    "Collocations",
    "Dictionary",
    "ENGLISH_STOP_WORDS",
    "FitError",
    "FormatError",
    "Hierarchy",
    "MasterModel",
    "Missing",
    "ModelView",
    "NotFittedError",
    "Range",
    "RankingTask",
    "Recommender",
    "SearchIndex",
    "Simulation",
    "Summary",
    "ThetaTracker",
    "TopicNode",
    "Tuning",
    "distribute",
    "evaluate",
    "load",
    "regularizers",
    "scores",
    "simulate",
    "topic_order",
    "topic_transitions",
    "tune",
]
