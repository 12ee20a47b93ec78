"""Runs the experiments of "Multimodal Topic Models on Hypergraphs", and draws their figures.

    python benchmarks/published --work FOLDER [--data FOLDER] [--mpd FOLDER] [--full]

Each finished run is kept in the work folder and not repeated. The figures, and a CSV file of all
results for each experiment, go there too. See docs/published-experiments.md.
"""

import argparse
import warnings
from pathlib import Path

import figures
import pandas as pd
import playlist_data
import playlists
import simulated

SIMULATED = list(simulated.experiments(full=False))
PLAYLISTS = {
    "yes": "Yes.com",
    "spotify": "Spotify",
    "mpd": "Million Playlist Dataset",
}


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("--work", type=Path, required=True, help="folder for the results and figures")
    add("--data", type=Path, help="folder that holds yes-playlists and spotify-attlist")
    add("--mpd", type=Path, help="folder of the Million Playlist Dataset's JSON slices")
    add("--only", nargs="+", choices=[*SIMULATED, *PLAYLISTS], help="by default all with data")
    add("--full", action="store_true", help="the whole grids, with five starts")
    add("--threads", type=int, help="by default every core; results do not depend on it")
    options = parser.parse_args()
    options.folders = {"yes": options.data, "spotify": options.data, "mpd": options.mpd}
    options.only = options.only or SIMULATED + [name for name in PLAYLISTS if options.folders[name]]
    for name in PLAYLISTS.keys() & options.only:
        if not (options.folders[name] and options.folders[name].is_dir()):
            parser.error(f"{name} needs a folder for {'--mpd' if name == 'mpd' else '--data'}")
    return options


def divided(name: str, folder: Path) -> dict[str, pd.DataFrame]:
    if name == "mpd":
        return playlist_data.divide(playlist_data.million(folder), 1000, 1000, 100_000)
    return playlist_data.divide(getattr(playlist_data, name)(folder), 120, 200)


def show(title: str, table: pd.DataFrame) -> None:
    print(f"\n{title}\n{table.to_string(float_format='{:.3f}'.format, na_rep='')}", flush=True)


def main() -> None:
    options = parse()
    warnings.filterwarnings("ignore", ".*(topics are dead|sparsing has emptied)")
    work, curves, rankings = options.work, {}, {}
    for name, experiment in simulated.experiments(options.full).items():
        if name in options.only:
            table = curves[name] = simulated.run(experiment, work, options.threads)
            table.to_csv(work / f"experiment-{name}.csv", index=False)
            means = table.pivot_table("accuracy", experiment.varies, "model", ["mean", spread])
            show(f"Experiment {name}: accuracy over {experiment.starts} starts", means)
    if curves:
        figures.draw_simulated(curves, work / "simulated.png")
    for name, title in PLAYLISTS.items():
        if name in options.only:
            parts = divided(name, options.folders[name])
            plan = playlists.FULL if options.full else playlists.THIN[name]
            table = playlists.run(parts, plan, work / name, options.threads)
            if len(plan.topics) > 1:
                rankings[title] = table
            table.to_csv(work / f"{name}.csv", index=False)
            shown = ["topics", *playlists.METRICS, "ndcg_se", "gain", "gain_se"]
            show(f"{title}, at 500", table.query("chosen and k == 500").set_index("model")[shown])
    if rankings:
        figures.draw_playlists(rankings, work / "playlists.png")


def spread(values: pd.Series) -> float:
    return float(values.max() - values.min())


if __name__ == "__main__":
    main()
