"""Small generated files under the names that the manual's examples and `--help` use."""

import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd

AISLES = {
    "breakfast": ["tea", "jam", "bread", "milk", "honey", "oats"],
    "pets": ["cat food", "litter", "dog food", "bone", "collar", "straw"],
    "baby": ["nappies", "wipes", "formula", "rusks", "bottle", "bib"],
}
THEMES = {
    "sport": "goal match team coach league keeper season pitch",
    "politics": "vote law party senate tax minister bill election",
    "food": "tea jam bread soup rice oven flour recipe",
}


def purchases(random, households, rows):
    titles = np.concatenate(list(AISLES.values()))
    household = random.choice(households, rows)
    aisle = np.where(random.random(rows) < 0.9, household % 3, random.integers(3, size=rows))
    product = 6 * aisle + random.integers(6, size=rows)
    day = random.integers(12, size=rows) * 7
    return pd.DataFrame(
        {
            "household": household,
            "basket": household * 100 + day,
            "product": 100 + product,
            "title": titles[product],
            "category": np.array(list(AISLES))[aisle],
            "store": np.array(["north", "south", "east"])[(household + day) % 3],
            "week": 1 + day // 7,
            "time": pd.Timestamp("2024-01-01") + pd.to_timedelta(day, "D"),
            "price": np.round(1 + product / 4, 2),
            "quantity": random.integers(1, 4, rows),
        }
    ).sort_values("time", kind="stable")


def posts(random, count):
    for number in range(count):
        label = list(THEMES)[number % 3]
        words = [*random.choice(THEMES[label].split(), 12), "the", "and", "of"]
        yield {"id": f"p{number}", "label": label, "text": " ".join(random.permutation(words))}


def write(folder):
    folder.mkdir(parents=True, exist_ok=True)
    random = np.random.default_rng(0)
    table = purchases(random, np.arange(60), 700)
    table.to_csv(folder / "purchases.csv", index=False)
    table.to_parquet(folder / "purchases.parquet", index=False)
    purchases(random, np.arange(50, 70), 100).to_csv(folder / "new_purchases.csv", index=False)
    products = table[["product", "title", "category"]].drop_duplicates()
    products.to_csv(folder / "products.csv", index=False)
    events = table[["household", "product", "time"]].set_axis(["user", "item", "time"], axis=1)
    events["event"] = random.choice(["view", "buy"], len(events), p=[0.7, 0.3])
    events.to_parquet(folder / "events.parquet", index=False)

    known, new = list(posts(random, 90)), list(posts(random, 6))
    pd.DataFrame(known).to_csv(folder / "posts.csv", index=False)
    for name, records in (("posts.jsonl", known), ("new_posts.jsonl", new)):
        (folder / name).write_text("".join(f"{json.dumps(post)}\n" for post in records))
    lines = (f"{post['id']} {post['text']} |label {post['label']}\n" for post in known)
    (folder / "corpus.vw").write_text("".join(lines))
    for post in known:
        subfolder = folder / "posts" / post["label"]
        subfolder.mkdir(parents=True, exist_ok=True)
        (subfolder / f"{post['id']}.txt").write_text(post["text"])


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("usage: python tests/manual_samples.py FOLDER")
    write(Path(sys.argv[1]))
