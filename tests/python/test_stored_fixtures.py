"""Recommenders and trackers that format 1 stored must open, whole, in every release."""

import numpy as np
import pandas as pd

import transartm as ta
from stored_files import FIXTURES


def test_a_stored_recommender_ranks_as_it_did():
    recommender = ta.load(FIXTURES / "shop.recommender")
    expected = pd.read_csv(FIXTURES / "shop.csv")
    got = recommender.recommend(pd.DataFrame({"household": [0, 1], "store": ["north", None]}), n=3)
    assert got["product"].tolist() == expected["product"].tolist()
    np.testing.assert_allclose(got["score"], expected["score"], rtol=1e-2)


def test_a_stored_tracker_keeps_its_theta():
    tracker = ta.ThetaTracker.load(FIXTURES / "topics.tracker", ta.load(FIXTURES / "topics.model"))
    np.testing.assert_array_equal(tracker.theta(), np.load(FIXTURES / "tracker.npy"))
