"""What an `artm.ARTM` keeps between calls. Numbers marked as recorded are BigARTM 0.10.1's."""

import signal

import pytest
from numpy.testing import assert_allclose

import transartm as ta
from reference import bigartm_cases as cases
from transartm import artm

FILES = cases.FOLDER / "files"


def batches(letters="abcd"):
    """15 documents for each letter."""
    names = [f"aaaaa{letter}.batch" for letter in letters]
    return artm.BatchVectorizer(names, data_path=FILES / "train_batches")


def start(num_topics=3, **options):
    dictionary = artm.Dictionary(dictionary_path=FILES / "dictionary.dict")
    return artm.ARTM(num_topics, dictionary=dictionary, **options)


@pytest.mark.parametrize("theta_name", [None, "theta"])
def test_theta_gathers_the_batches_of_all_fits(theta_name):
    model = start(cache_theta=True, theta_name=theta_name)
    sizes = []
    for call, letters in (
        (model.fit_offline, "a"),
        (model.fit_offline, "ab"),
        (model.fit_online, "c"),
        (model.transform, "d"),
        (lambda data: model.transform(data, "cache"), "a"),
    ):
        call(batches(letters))
        sizes.append(model.get_theta().shape[1])
        assert theta_name is None or len(model.get_phi(model_name=theta_name)) == sizes[-1]
    assert sizes == [15, 30, 45, 45, 15]  # recorded
    model.reshape_topics(["topic_2", "topic_0"])
    model.fit_offline(batches("b"))
    assert list(model.get_theta().index) == ["topic_2", "topic_0"]


def test_a_batch_reuses_its_theta_from_any_earlier_fit():
    model = start(cache_theta=True, reuse_theta=True, num_document_passes=1)
    for letters in ("ac", "bc", "ac", "bc"):
        model.fit_offline(batches(letters))
    assert_allclose(model.phi_.iloc[0], [0.00287687, 0.00197570, 0.00580737], rtol=1e-4)  # recorded


def test_theta_from_a_dump_stays_through_the_next_fit(tmp_path):
    model = start(theta_name="theta")
    model.fit_offline(batches("ab"))
    model.dump_artm_model(tmp_path / "dump")
    loaded = artm.load_artm_model(tmp_path / "dump")
    loaded.fit_offline(batches("c"))
    assert loaded.get_theta().shape == (3, 45)


def test_theta_cannot_take_the_place_of_phi():
    with pytest.raises(ValueError, match="theta_name"):
        start(theta_name="pwt").fit_offline(batches())


def test_counters_of_other_topics_do_not_join_the_old_phi(tmp_path):
    start(3).save(tmp_path / "counters", "n_wt")
    model = start(2)
    model.load(tmp_path / "counters", "n_wt")
    with pytest.raises(ta.NotFittedError, match="pwt"):
        model.fit_offline(batches())


def test_pairs_of_unknown_topics_are_left_out():
    pairs = {"topic_0": {"gone": 1, "topic_1": 2}, "lost": {"topic_2": 1}}
    model = start(regularizers=[artm.DecorrelatorPhiRegularizer("r", 1e3, topic_pairs=pairs)])
    with pytest.warns(UserWarning, match="'gone', 'lost'"):
        model.fit_offline(batches())
    assert_allclose(model.phi_.iloc[0], [0.00459388, 0.00164476, 0.00468860], rtol=1e-4)  # recorded


def test_a_signal_handler_cannot_reach_into_a_fit(tmp_path):
    model, data = start(num_processors=1), batches()

    def save_once_fitting(*_):
        model.save(tmp_path / "model")
        signal.setitimer(signal.ITIMER_REAL, 0.01)

    earlier = signal.signal(signal.SIGALRM, save_once_fitting)
    try:
        with pytest.raises(RuntimeError, match="middle of a call"):
            signal.setitimer(signal.ITIMER_REAL, 0.01)
            model.fit_offline(data, 1_000_000)
    finally:
        signal.signal(signal.SIGALRM, earlier)
    assert_allclose(model.get_phi(class_ids="text").sum(), 1, rtol=1e-5)
