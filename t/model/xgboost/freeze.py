"""Writes rows.csv: a made-up table with few distinct values, and the scores of XGBoost 3.4.2."""

import numpy as np
import pandas as pd
import xgboost

rng = np.random.default_rng(1)
x = pd.DataFrame(rng.integers(0, 6, (120, 3)), columns=["a", "b", "c"], dtype=float)
signal = (x.a - 2.5) * (x.b - 2.5) / 2 + x.c / 2 - 1
x.loc[rng.random(len(x)) < 0.15, "c"] = np.nan
table = x.assign(
    amount=(signal + rng.normal(size=len(x))).round(2),
    event=(signal + rng.logistic(size=len(x)) > 0).astype(int),
)
for target, objective in [("amount", "reg:squarederror"), ("event", "binary:logistic")]:
    settings = {
        "objective": objective,
        "base_score": table[target].mean(),
        "tree_method": "exact",
        "eta": 0.3,
        "max_depth": 2,
        "lambda": 2,
        "min_child_weight": 0,
    }
    rows = xgboost.DMatrix(x, table[target])
    table[f"{target}_score"] = xgboost.train(settings, rows, 8).predict(rows, output_margin=True)
table.to_csv("rows.csv", index=False, float_format="%.7g")
