"""Purchases with planted habits, for the tests of the report and the plots."""

import numpy as np
import pandas as pd

import transartm as ta

MARKUP = '</script><img src=x onerror="window.injected=1"><a href="#x">{{7*7}}</a> &amp; $5 $\\x'
HABITS = {
    "baby": ["diapers", "formula", "wipes", "rusks", "powder", "bibs"],
    "pets": [MARKUP, "kibble", "litter", "leash", "catnip", "seed"],
    "grill": ["charcoal", "ribs", "corn", "Crème fraîche", "skewers", "buns"],
    "tea": ["чай", "kettle", "honey", "lemon", "scones", "jam"],
}
SUMMER = (6, 7, 8)


def purchases(households=120):
    """Everyone buys milk and bananas. The grill is for summer, and each habit has its store."""
    rng = np.random.default_rng(0)
    rows = []
    for household in range(households):
        habit = list(HABITS)[household % 4]
        for _ in range(60):
            month = rng.choice(SUMMER if habit == "grill" else range(1, 13))
            own = HABITS[habit][min(rng.geometric(0.3) - 1, 5)]
            product = rng.choice(["milk", "bananas", own], p=[0.3, 0.2, 0.5])
            rows.append((f"{habit}-{household}", product, f"{habit} shop", f"2024-{month:02}-15"))
    return pd.DataFrame(rows, columns=["household_id", "product", "store", "month"])


def collection(table, **options):
    columns = {"buy": ["product", "store", "month"]}
    return ta.Collection.from_table(
        table, "household_id", columns, dates={"month": "month"}, **options
    )


def topic_of(model, product):
    return model.get_counts("product").loc[product].idxmax()
