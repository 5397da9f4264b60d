# Does a new marker improve on the established score? The page has what a paper on a prediction
# model reports: the participants, odds ratios, the curve of age, calibration, optimism, and a
# methods text. docs/guide-paper.md walks through it, and then validates the model at a second site.
title: Readmission within 30 days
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
