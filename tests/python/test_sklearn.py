import numpy as np
import pandas as pd
import pytest
from sklearn import decomposition
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

import transartm as ta
from transartm.sklearn import LatentDirichletAllocation as LDA

LABELS = np.arange(240) % 4
# Each label has ten words of its own.
COUNTS = np.random.default_rng(0).poisson(np.kron(np.eye(4), np.ones(10))[LABELS] + 0.02)


def found_blocks(lda):
    blocks = np.argsort(-lda.components_)[:, :10] // 10
    return sorted(row[0] for row in blocks if len(set(row)) == 1)


@pytest.mark.parametrize("method", ["batch", "online"])
def test_every_check_of_scikit_learn_passes(method):
    results = check_estimator(LDA(3, learning_method=method, n_jobs=1), on_skip=None)
    others = {each["check_name"] for each in results if each["status"] != "passed"}
    assert len(results) > 40
    assert others <= {"check_array_api_input"}  # it skips itself unless SCIPY_ARRAY_API is set


def test_it_takes_the_parameters_and_has_the_attributes_of_scikit_learns():
    theirs = decomposition.LatentDirichletAllocation(4, max_iter=2).fit(COUNTS)
    ours = LDA(**theirs.get_params()).fit(COUNTS)
    for name in (name for name in dir(theirs) if not name.startswith("_")):
        assert np.shape(getattr(ours, name)) == np.shape(getattr(theirs, name)), name
    assert list(ours.get_feature_names_out()) == list(theirs.get_feature_names_out())


def test_the_default_is_the_native_fit():
    lda = LDA(4, random_state=3).fit(COUNTS)
    data = ta.Collection.from_counts(COUNTS)
    model = ta.MasterModel(4, seed=3).fit(data)
    phi = lda.components_ / lda.components_.sum(axis=1, keepdims=True)
    np.testing.assert_allclose(phi.T, model.get_phi(), rtol=1e-5)
    np.testing.assert_allclose(lda.transform(COUNTS), model.transform(data), rtol=1e-5)
    assert lda.perplexity(COUNTS) == model.perplexity(data, held_out=True)
    assert lda.score(COUNTS) == pytest.approx(-COUNTS.sum() * np.log(lda.perplexity(COUNTS)))
    assert lda.bound_ == pytest.approx(model.perplexity(data))
    assert found_blocks(lda) == [0, 1, 2, 3]


@pytest.mark.parametrize("method", ["batch", "online"])
def test_given_priors_are_added_to_the_counts(method):
    priors = {"doc_topic_prior": 2.0, "topic_word_prior": 5.0}
    lda = LDA(4, learning_method=method, random_state=0, **priors).fit(COUNTS)
    np.testing.assert_allclose(lda.components_, lda.model_.get_counts().T + 5, rtol=1e-4)
    assert lda.components_.sum() == pytest.approx(COUNTS.sum() + 5 * 4 * 40, rel=0.1)
    counts = lda.transform(COUNTS, normalize=False)
    np.testing.assert_allclose(counts.sum(axis=1), COUNTS.sum(axis=1) + 2 * 4)
    assert 1.999 < counts.min() < 2.5


def test_partial_fits_add_up_to_the_online_method():
    settings = {"batch_size": 20, "random_state": 0, "total_samples": len(COUNTS)}
    whole = LDA(4, learning_method="online", max_iter=1, **settings).fit(COUNTS)
    pieces = LDA(4, **settings)
    for piece in np.split(COUNTS, 4):
        pieces.partial_fit(piece)
    assert pieces.n_batch_iter_ == whole.n_batch_iter_ == 13
    np.testing.assert_allclose(pieces.components_, whole.components_, rtol=1e-4)


def test_partial_fit_learns_words_that_the_first_piece_lacks():
    counts = np.kron(np.eye(2), np.ones(10))[np.arange(400) % 2] * 3
    lda = LDA(2, batch_size=10, total_samples=400, random_state=0).partial_fit(counts[:1])
    assert found_blocks(lda.partial_fit(counts)) == [0, 1]


def test_the_online_method_stops_once_perplexity_settles():
    settings = {"learning_method": "online", "max_iter": 60, "random_state": 0}
    assert 2 < LDA(4, evaluate_every=2, **settings).fit(COUNTS).n_iter_ < 60
    assert LDA(4, **settings).fit(COUNTS).n_iter_ == 60


def test_a_grid_search_finds_the_planted_number_of_topics():
    search = GridSearchCV(LDA(random_state=0), {"n_components": [2, 4, 16]}, cv=2).fit(COUNTS)
    assert search.best_params_ == {"n_components": 4}


def test_a_pipeline_classifies_texts():
    words = np.array([f"word{number}" for number in range(40)])
    texts = [" ".join(words.repeat(row)) for row in COUNTS]
    pipeline = make_pipeline(CountVectorizer(), LDA(random_state=0), LogisticRegression())
    search = GridSearchCV(pipeline, {"latentdirichletallocation__n_components": [1, 4]}, cv=2)
    assert search.fit(texts, LABELS).best_score_ > 0.95


def test_frames_keep_their_labels():
    frame = pd.DataFrame(COUNTS, index=np.arange(240)[::-1]).add_prefix("word")
    lda = LDA(4, random_state=0).set_output(transform="pandas")
    topics = lda.fit_transform(frame)
    assert topics.index.equals(frame.index)
    assert list(topics) == list(lda.get_feature_names_out())
    assert list(lda.model_.get_phi().index) == list(frame)


def test_regularizers_reach_the_model():
    sparse = LDA(4, random_state=0, regularizers=[ta.regularizers.SmoothSparsePhi(strength=-0.2)])
    assert (sparse.fit(COUNTS).components_ == 0).mean() > 0.5


@pytest.mark.parametrize(
    "bad", [{"n_components": 0}, {"learning_method": "x"}, {"learning_decay": 2}, {"n_jobs": 0}]
)
def test_a_bad_parameter_is_named(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        LDA(**bad).fit(COUNTS)


def test_documents_without_words_change_nothing():
    lda = LDA(4, random_state=0).partial_fit(COUNTS)
    before, empty = lda.components_, np.zeros((2, 40))
    assert (lda.partial_fit(empty).components_ == before).all()
    assert lda.score(empty) == 0
