import json

import numpy as np
import pandas as pd
import pytest

import transartm as ta

pyLDAvis = pytest.importorskip("pyLDAvis")

QUICK = {"lambda_step": 0.5}
PHI = pd.DataFrame(
    [[0.7, 0, 0], [0.3, 0, 0], [0, 0, 0.4], [0, 0, 0.6], [0, 0, 0]],
    index=["tea", "</script><b>", "oil", "car", "unused"],
)


def strict_json(prepared):
    return json.loads(prepared.to_json(), parse_constant=pytest.fail)


@pytest.mark.filterwarnings("ignore:.*topic_1")
def test_zeros_dead_topics_and_markup_make_a_sound_page():
    model = ta.MasterModel(3).set_phi(PHI)
    data = ta.Collection.from_counts([[20, 10, 0, 0], [0, 0, 30, 60]], PHI.index[:4])
    prepared = model.to_pyldavis(data, **QUICK)
    assert prepared.topic_names == {1: "topic_0", 2: "topic_2"}
    assert prepared.sorted_terms(2).Term.tolist()[:2] == ["car", "oil"]
    shown = strict_json(prepared)
    assert shown["mdsDat"]["Freq"] == pytest.approx([25, 75])
    assert set(shown["tinfo"]["Term"]) == set(PHI.index[:4])
    assert "<b>" not in pyLDAvis.prepared_data_to_html(prepared)
    by_size = model.to_pyldavis(data, sort_topics=True, **QUICK)
    assert by_size.topic_names == {1: "topic_2", 2: "topic_0"}


def test_a_modality_of_transactions_is_sized_by_the_training_data():
    random = np.random.default_rng(0)
    table = pd.DataFrame({"household": random.integers(30, size=900)})
    table["product"] = table.household % 3 * 10 + random.integers(5, size=900)
    table["store"] = table.household % 2
    data = ta.Collection.from_table(table, "household", {"buy": ["product", "store"]})
    model = ta.MasterModel(3).fit(data)
    shown = strict_json(model.to_pyldavis(modality="product", **QUICK))
    assert shown["mdsDat"]["Freq"] == pytest.approx(100 * model.topic_sizes.to_numpy(), rel=1e-3)
    assert set(shown["tinfo"]["Term"]) == set(table["product"].astype(str))


def test_one_topic_is_refused():
    model = ta.MasterModel(1).fit(ta.Collection.from_counts([[1, 2]]))
    with pytest.raises(ValueError, match="two topics"):
        model.to_pyldavis()
