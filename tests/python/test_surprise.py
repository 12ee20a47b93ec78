import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal

import transartm as ta


def purchases(seed, households=90, length=30):
    """Household h buys the products 10g to 10g + 9 in store g, for g = h % 3."""
    random = np.random.default_rng(seed)
    household = np.repeat(np.arange(households), length)
    product = household % 3 * 10 + random.integers(10, size=len(household))
    return pd.DataFrame({"household": household, "product": product, "store": household % 3})


def collect(rows, **options):
    if not isinstance(rows, pd.DataFrame):
        rows = pd.DataFrame(rows, columns=["household", "product", "store"])
    options.setdefault("keep_order", True)
    return ta.Collection.from_table(rows, "household", {"buy": ["product", "store"]}, **options)


@pytest.fixture(scope="module")
def model():
    return ta.MasterModel(3).fit(collect(purchases(0)))


def test_it_is_minus_log_p_in_input_order_under_the_users_ids(model):
    rows = purchases(1, length=200)
    scored = model.surprise(collect(rows, batch_containers=7))
    assert_frame_equal(
        scored[["product", "store"]].reset_index(drop=True), rows[["product", "store"]]
    )
    assert scored.index.equals(model.transaction_topics(collect(rows)).index)
    assert scored["surprise"].mean() == pytest.approx(np.log(10), abs=0.06)
    assert scored["rarity"].mean() == pytest.approx(np.log(30 * 3), abs=0.06)
    assert not scored.attrs["in_training"]
    model.num_threads = 3
    assert_frame_equal(model.surprise(collect(rows)), scored, check_exact=True)


@pytest.mark.parametrize("others", [[], [3], [3, 14], [1, 2, 13, 24, 5, 16, 7, 8, 29]])
def test_a_transaction_does_not_explain_itself_through_theta(model, others):
    """If theta owes nothing to it, the probabilities of all that could stand there sum to 1."""
    rows = [
        (3 * product + store, *transaction)
        for product in range(30)
        for store in range(3)
        for transaction in [(product, store), *((other, other // 10) for other in others)]
    ]
    first = model.surprise(collect(rows)).xs(0, level="position")
    assert np.exp(-first["surprise"]).sum() == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize("fit", ["fit", "fit_offline", "fit_online", "partial_fit"])
def test_a_training_transaction_does_not_explain_itself_through_phi(fit):
    rows = pd.concat([purchases(0), pd.DataFrame([(89, 999, 2)], columns=purchases(0).columns)])
    fitted = getattr(ta.MasterModel(3), fit)(collect(rows, keep_order=False, batch_containers=30))
    scored = pickle.loads(pickle.dumps(fitted)).surprise(collect(rows))
    assert scored.attrs["in_training"]
    assert scored["unknown"].tolist() == [0] * (len(rows) - 1) + [1]
    naive = fitted.surprise(collect(rows), in_training=False)
    assert scored["surprise"].iloc[-1] > naive["surprise"].iloc[-1] + 4


def test_leaving_out_matches_a_fit_that_never_saw_the_transaction():
    rows = purchases(0).astype({"product": int})
    rows.loc[[0, 90, 180], "product"] = 500  # three households of one group
    without = ta.MasterModel(3).fit(collect(rows[1:])).surprise(collect(rows), in_training=False)
    fitted = ta.MasterModel(3).fit(collect(rows))
    left_out = fitted.surprise(collect(rows))["surprise"].iloc[0]
    assert left_out == pytest.approx(without["surprise"].iloc[0], abs=0.02)
    part = collect(rows[:30])
    assert fitted.surprise(part)["surprise"].iloc[0] == pytest.approx(left_out - 0.405, abs=0.02)
    assert fitted.surprise(part, in_training=True)["surprise"].iloc[0] == pytest.approx(left_out)


def test_data_that_later_fits_have_replaced_is_no_longer_training_data():
    old, new = collect(purchases(0)), collect(purchases(1))
    fitted = ta.MasterModel(3).fit(old).partial_fit(new, decay=0.5)
    assert fitted.surprise(old).attrs["in_training"]
    assert not fitted.fit_offline(new, 1).surprise(old).attrs["in_training"]


def test_the_unknown_is_more_surprising_than_the_misplaced_and_that_than_the_usual(model):
    usual = [(0, product, 0) for product in range(10)]
    scored = model.surprise(collect([*usual, (0, 15, 0), (0, 777, 0), (0, 777, 8)]))
    assert scored["unknown"].tolist()[-4:] == [0, 0, 1, 2]
    assert (np.diff(scored["surprise"].iloc[-4:]) > 1).all()
    assert_allclose(scored["p_value"].iloc[-3:], [3 / 13, 2 / 13, 1 / 13])


def test_each_type_is_calibrated_by_itself_or_by_a_reference():
    def mixed(seed):
        rows = purchases(seed).assign(noise=np.random.default_rng(seed + 9).integers(99, size=2700))
        types = {"buy": ["product", "store", "noise"], "visit": ["product"]}
        return ta.Collection.from_table(rows, "household", types, keep_order=True)

    fitted = ta.MasterModel(3).fit(mixed(0))
    ordinary = fitted.surprise(mixed(0))
    scored = fitted.surprise(mixed(1), reference=ordinary)
    assert scored.groupby("type", observed=True)["surprise"].mean().diff().abs().max() > 4
    flagged = (scored["p_value"] <= 0.1).groupby(scored["type"], observed=True).mean()
    assert_allclose(flagged, 0.1, atol=0.04)
    assert scored["store"].dtype == "Int64"
    assert scored["store"].isna().equals(scored["type"] == "visit")
    with pytest.warns(UserWarning, match="everything is unknown"):
        alien = fitted.surprise(ta.Collection.from_texts(["word"]), reference=ordinary)
    assert alien["p_value"].item() == 1 / (len(ordinary) + 1)
    with pytest.raises(ValueError, match="reference is empty"):
        fitted.surprise(mixed(1), reference=ordinary[:0])
    with pytest.raises(TypeError, match="result of surprise"):
        fitted.surprise(mixed(1), reference=mixed(0))


def test_long_transactions_stay_finite_and_are_compared_per_vertex():
    rows = purchases(0, households=30, length=900)
    rows["basket"] = np.minimum(np.arange(len(rows)) % 900 // 5, 20)  # 20 of 5, then one of 800
    rows.loc[:4, "product"] += 10
    data = ta.Collection.from_table(rows, "household", ["product"], group="basket", keep_order=True)
    scored = ta.MasterModel(3).fit(data).surprise(data)
    assert scored["surprise"].max() == pytest.approx(800 * np.log(10), rel=0.25)
    assert scored["p_value"].idxmin() == (0, 0)
    assert sorted(scored["product"].iloc[0]) == sorted(rows["product"][:5])


def test_a_lone_transaction_is_judged_by_its_containers_past(model):
    tracker = ta.ThetaTracker(model)
    tracker.update(collect(purchases(0)))
    today = collect([(0, 5, 0), (1, 5, 0)])
    assert np.ptp(model.surprise(today)["surprise"]) == 0
    usual, odd = model.surprise(today, past=tracker)["surprise"]
    assert usual == pytest.approx(np.log(10), abs=0.3)
    assert odd > usual + 3


def test_empty_containers_have_no_rows():
    data = ta.Collection.from_counts([[0, 0], [2, 1], [0, 0]])
    fitted = ta.MasterModel(2).fit(data)
    assert fitted.surprise(data).index.tolist() == [(1, 0), (1, 1)]
    assert fitted.surprise(ta.Collection.from_counts([[0, 0]])).empty


def test_each_query_has_its_own_container_and_context(model):
    data = collect(purchases(0, households=3))
    queries = pd.DataFrame({"household": [2, 0, 2, 2], "store": [2, 0, 1, None]})
    found = model.predict(data, "product", given=queries)
    assert found.index.tolist() == [2, 0, 2, 2]
    for row, store in enumerate([{"store": 2}, {"store": 0}, {"store": 1}, None]):
        alone = model.predict(data, "product", given=store)
        assert_allclose(found.iloc[row], alone.loc[found.index[row]])
    top = model.predict_top(data, 1, "product", given=queries)
    assert top["query"].tolist() == [0, 1, 2, 3]
    assert top["vertex"].tolist() == found.idxmax(axis=1).tolist()
    stores = pd.Series([1, 2, 0], index=pd.Index([2, 0, 1], name="household"))
    assert_frame_equal(
        model.predict(data, "product", given={"store": stores}),
        model.predict(data, "product", given={"store": [2, 0, 1]}),
    )
    with pytest.raises(ValueError, match="no container '7'"):
        model.predict(data, "product", given=queries.assign(household=7))
    with pytest.raises(ValueError, match="needs the column 'household'"):
        model.predict(data, "product", given=queries[["store"]])
