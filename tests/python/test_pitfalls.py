"""Inputs on which other topic-model libraries go wrong."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import transartm as ta
from transartm import artm


def read_vw(folder, text):
    folder.mkdir()
    (folder / "docs.vw").write_text(text)
    return artm.BatchVectorizer(
        data_path=str(folder / "docs.vw"),
        data_format="vowpal_wabbit",
        target_folder=str(folder / "batches"),
    )


def test_documents_of_one_title_reuse_their_own_theta(tmp_path):
    def theta(title):
        batches = read_vw(tmp_path / title, f"d a:5 b\n{title} c:5 e\n")
        model = artm.ARTM(2, dictionary=batches.dictionary, cache_theta=True, reuse_theta=True)
        model.fit_offline(batches, 5)
        return model.get_theta().to_numpy()

    assert np.array_equal(theta("d"), theta("other"))


def test_a_text_dictionary_keeps_tokens_with_separators(tmp_path):
    tokens = ["new york", "a,b", "c, d"]
    batches = artm.BatchVectorizer(
        data_format="bow_n_wd", n_wd=np.ones((3, 2)), vocabulary=dict(enumerate(tokens))
    )
    batches.dictionary.save_text(tmp_path / "words.txt")
    loaded = artm.Dictionary()
    loaded.load_text(tmp_path / "words.txt")
    assert loaded.save_dataframe().token.tolist() == tokens


def test_a_vertex_filtered_from_the_model_is_summed_out_of_its_transaction():
    rows = pd.DataFrame({"day": [1, 1, 2, 2, 2], "user": list("ababz"), "item": list("xyyxx")})
    data = ta.Collection.from_table(rows, "day", ["user", "item"])
    common = data.filter(min_df=2)
    filtered = ta.MasterModel(2).fit_offline(common, 3)
    with pytest.warns(UserWarning, match="20% of the transactions"):
        whole = ta.MasterModel(2).initialize(common).fit_offline(data, 3)
    assert list(whole.get_phi("user").index) == ["a", "b"]
    assert_allclose(whole.get_phi("item"), filtered.get_phi("item"), rtol=1e-5)
    assert whole.evaluate(data)["perplexity.unknown_share"] == pytest.approx(0.2)


def test_texts_without_the_default_modality_have_top_words_and_scores():
    pages = [{"en": "tea", "ru": "чай"}, {"en": "oil", "ru": "масло"}] * 10
    data = ta.Collection.from_texts(pages, text=["en", "ru"])
    model = ta.MasterModel(2, scores=[ta.scores.PhiSparsity(), ta.scores.Npmi()]).fit(data)
    assert np.isfinite(model.history.to_numpy()).all()
    assert set(model.top_vertices(1, "ru")["vertex"]) == {"чай", "масло"}
    with pytest.raises(ValueError, match="'en'.*'ru'"):
        model.top_vertices()


def test_a_fit_in_memory_needs_no_folder_to_write_in(tmp_path, monkeypatch):
    gone = tmp_path / "gone"
    gone.mkdir()
    monkeypatch.chdir(gone)
    monkeypatch.setenv("TMPDIR", str(gone))
    gone.rmdir()  # unlike permissions, this also stops root
    data = ta.Collection.from_texts(["tea pot", "oil can"] * 10, min_df=2, batch_edges=8)
    assert ta.MasterModel(2).fit(data).perplexity(data) < 3
