"""The harness of the published experiments, on tiny inputs."""

import importlib
import json
from pathlib import Path

import numpy as np
import pytest


@pytest.fixture
def module(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks/published")
    return importlib.import_module


def write_slice(path, playlists):
    """In the format of the Million Playlist Dataset. An album has 5 tracks, an artist 2 albums."""
    entries = [
        {
            "name": "Café",
            "pid": pid,
            "num_tracks": len(tracks),
            "tracks": [
                {
                    "pos": pos,
                    "track_uri": f"spotify:track:{track}",
                    "album_uri": f"spotify:album:{track // 5}",
                    "artist_uri": f"spotify:artist:{track // 10}",
                }
                for pos, track in reversed(list(enumerate(map(int, tracks))))
            ],
        }
        for pid, tracks in playlists.items()
    ]
    text = json.dumps({"info": {"version": "v1"}, "playlists": entries}, ensure_ascii=False)
    path.write_text(text, encoding="utf-8")


def test_slices_give_long_playlists_in_order(module, tmp_path):
    (tmp_path / "data").mkdir()
    first = {0: [*range(100), 3], 1: [*range(99), 3], 2: range(201)}
    write_slice(tmp_path / "data/mpd.slice.0-2.json", first)
    write_slice(tmp_path / "data/mpd.slice.3-3.json", {3: range(199, -1, -1)})
    write_slice(tmp_path / "data/mpd.slice.4-4.json", {4: [1]})
    data = module("playlist_data")
    rows = data.million(tmp_path)
    assert rows["playlist"].value_counts().to_dict() == {3: 200, 0: 100}
    assert rows[["track", "album", "artist"]].nunique().tolist() == [200, 40, 20]
    history, hidden = data.hide_the_end(rows)
    assert history.query("playlist == 0")["track"].tolist() == list(range(30))
    assert hidden.query("playlist == 3")["track"].tolist() == list(range(69, -1, -1))


@pytest.mark.parametrize("text", ['{"playlists": [', '{"playlists": [{"pid": 0}]}', "[]"])
def test_a_damaged_slice_is_named(module, tmp_path, text):
    with pytest.raises(FileNotFoundError, match="holds no"):
        module("playlist_data").million(tmp_path)
    (tmp_path / "mpd.slice.0-999.json").write_text(text)
    with pytest.raises(ValueError, match="mpd.slice.0-999.json is not a slice"):
        module("playlist_data").million(tmp_path)


def test_the_playlist_study_runs_every_layout(module, tmp_path):
    rng = np.random.default_rng(0)
    lists = {pid: pid % 2 * 600 + rng.permutation(600)[:150] for pid in range(90)}
    write_slice(tmp_path / "mpd.slice.0-90.json", lists | {90: range(2000, 2100)})
    data, study = module("playlist_data"), module("playlists")
    parts = data.divide(data.million(tmp_path), 2, 3, num_training=60)
    train, validation, test = (set(part["playlist"]) for part in parts.values())
    assert len(train | validation | test) == 65
    assert parts["test"]["track"].isin(parts["train"]["track"]).all()

    plan = study.Plan(topics=(2,), rounds=1, points=2, passes=10, starts=1)
    table = study.run(parts, plan, tmp_path, 1)
    recall = table.query("k == 500").set_index("model")["recall"]
    assert len(recall) == 14
    assert recall["LDA"] > 0.8 > recall[study.POPULAR]
    assert study.run(parts, plan, tmp_path, 1).equals(table)


def test_a_simulated_run_is_cached(module, tmp_path, monkeypatch):
    pytest.importorskip("sklearn")
    simulated = module("simulated")
    monkeypatch.setattr(simulated, "PASSES", 2)
    experiment = simulated.Experiment("edges", [simulated.Setting(10_000, topics=3)], starts=1)
    table = simulated.run(experiment, tmp_path, 1)
    accuracy = table.set_index("model")["accuracy"]
    assert accuracy[simulated.TRUTH] > 0.8 > accuracy["TransARTM"]
    monkeypatch.setattr(simulated, "fit", lambda *_: pytest.fail("the run was repeated"))
    assert simulated.run(experiment, tmp_path, 1).equals(table)
