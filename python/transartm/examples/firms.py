"""Find what firms do from their payments alone, on simulated bank data.

Each word in the purpose of a payment makes a transaction (payer; payee, word). The model sees no
industries, and a firm's number says nothing about it.
"""

from __future__ import annotations

import argparse

import numpy as np
import pandas as pd

import transartm as ta

# For each industry, the words for what it sells, and the industries that it mostly buys from.
INDUSTRIES = {
    "farm": ("flour eggs milk meat grain delivery", "garage haulier builder"),
    "bakery": ("bread pastry cakes catering flour delivery", "farm printer haulier"),
    "restaurant": ("meals banquet catering cakes rent", "farm bakery printer"),
    "haulier": ("freight courier delivery towing storage", "garage restaurant builder"),
    "garage": ("diesel tyres parts repair paint towing", "garage haulier printer"),
    "builder": ("roofing wiring repair paint rent storage", "haulier builder garage"),
    "printer": ("labels boxes menus paper signs delivery", "haulier printer restaurant"),
}
# The share of a firm's payments that go to those; the rest go to any industry.
USUAL_SHARE = 0.85
# Words that tell nothing.
EMPTY_WORDS = ["invoice", "payment", "contract", "services"]
EMPTY_SHARE = 0.4
# The share of payments whose payee is drawn from all firms alike.
STRAY_SHARE = 0.01


def simulate(num_firms: int = 700, seed: int = 0) -> tuple[pd.DataFrame, pd.Series[str]]:
    """Return payments (payer, payee, word, is_stray) sorted by payer, and each firm's industry.

    Half of the firms make fewer than 30 payments, and a few large ones make and get most.
    """
    random = np.random.default_rng(seed)
    industries = pd.Series(random.choice(list(INDUSTRIES), num_firms), name="industry")
    size = random.lognormal(0, 1, num_firms)
    payments = pd.DataFrame({"payer": np.repeat(industries.index, np.ceil(30 * size).astype(int))})
    sellers = random.choice(list(INDUSTRIES), len(payments))
    is_usual = random.random(len(payments)) < USUAL_SHARE
    for name, (_, suppliers) in INDUSTRIES.items():
        rows = is_usual & (industries[payments["payer"]] == name).to_numpy()
        sellers[rows] = random.choice(suppliers.split(), rows.sum())
    payees, words = np.zeros(len(payments), int), np.empty(len(payments), object)
    for name, (goods, _) in INDUSTRIES.items():
        firms, rows = np.flatnonzero(industries == name), sellers == name
        payees[rows] = random.choice(firms, rows.sum(), p=size[firms] / size[firms].sum())
        words[rows] = random.choice(goods.split(), rows.sum())
    is_empty = random.random(len(payments)) < EMPTY_SHARE
    words[is_empty] = random.choice(EMPTY_WORDS, is_empty.sum())
    is_stray = random.random(len(payments)) < STRAY_SHARE
    payees[is_stray] = random.integers(num_firms, size=is_stray.sum())
    return payments.assign(payee=payees, word=words, is_stray=is_stray), industries


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="of the data and the fit; default: 0")
    seed = parser.parse_args(argv).seed

    payments, industries = simulate(seed=seed)
    # The payments are sorted by payer, so with keep_order the results have the same rows.
    data = ta.Collection.from_table(payments, "payer", {"pay": ["payee", "word"]}, keep_order=True)
    model = ta.MasterModel(len(INDUSTRIES), seed=seed).fit(data)
    print(f"{len(payments):,} payments by {len(data):,} firms.\n")

    # A topic is a kind of goods. A firm sells the one it is paid for, and theta is what it buys.
    sells = model.get_counts("payee").idxmax(axis=1).rename("topic")
    buys = model.transform(data).groupby(sells).mean()
    words = model.top_vertices(5, "word", relevance=0.3).groupby("topic")["name"].agg(", ".join)
    # The true industries serve only to name the topics and to count the mistakes.
    table = pd.crosstab(sells, industries)
    names = table.idxmax(axis=1)
    for topic, shares in buys.iterrows():
        print(f"{topic}, mostly {names[str(topic)]}: {words[str(topic)]}")
        print(f"  buys from {', '.join(map(str, names.loc[shares.nlargest(3).index]))}")
    right = table.max(axis=1).sum() / len(sells)
    print(f"\n{right:.1%} of the {len(sells)} firms that were paid are in their industry's topic.")

    scored = model.surprise(data).assign(is_stray=payments["is_stray"].to_numpy())
    strays = scored.nlargest(100, "surprise")["is_stray"].sum()
    print(
        f"{strays} of the 100 most surprising payments went to a payee drawn at random, "
        f"as {STRAY_SHARE:.0%} of all did."
    )


if __name__ == "__main__":
    main()
