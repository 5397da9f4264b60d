# A lesson. Run it with: ./runexp experiments/imbalanced.yaml
title: Who is in poor health?
description: |
  Only 1.5% of these rows are of people in poor health, so always answering "no" is 98.5% accurate,
  and the plain model does little else. The others give up accuracy to find those people, which F1
  shows and accuracy hides. A threshold is the remedy to copy: class weights and SMOTE make the
  probabilities far too high.
data:
  path: data/health.csv
  target: poor_health
  ignore: [good_health, fair_health]   # other answers to the same question: they give it away
validation: {method: kfold, folds: 5, group: person}   # a person has a row for each year
models:
  - &plain {name: plain, type: logistic, minimizer: bfgs2}
  - {<<: *plain, name: weighted, class_weight: balanced}
  - {<<: *plain, name: low threshold, threshold: 0.05}
  - {<<: *plain, name: tuned threshold, threshold: f1}   # chosen inside the training rows
  - {<<: *plain, name: smote, resample: smote}
report: {figures: [svg, png]}
