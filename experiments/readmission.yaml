# docs/guide-paper.md walks through this study, and then validates the model at a second site.
title: Readmission within 30 days
description: |
  Does a new marker improve on the established score? Start with what 'extended' adds to 'usual'.
  The page also has the rest of what a paper on a prediction model reports: the participants, odds
  ratios, the curve of age, calibration, optimism and a methods text.
data: {path: data/readmission.csv, target: readmitted, id: patient}
models:
  - {name: usual, type: logistic, features: [score, age, sex, diabetes, bmi], rcs: {age: 4}, threshold: 0.2}
  - {name: extended, type: logistic, rcs: {age: 4}, threshold: 0.2}   # all columns, so the marker too
validation: {folds: 10}
report:
  against: usual
  rank_by: c_statistic
  words: clinical
  analyses: [table_one, odds_ratios, effects, optimism]
  units: {marker: 10, bmi: 5}
  by: [sex]
