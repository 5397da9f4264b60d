# A lesson. Run it with: ./runexp experiments/spam.yaml
title: Spam against ham
description: |
  Each word becomes a tf-idf term. There are more words than messages, so a penalty is needed, and
  for the ridge model inner cross-validation picks it. The lasso keeps about 15 of the 670 words, at
  some cost in F1; its coefficients show which.

  Naive Bayes counts the words instead. On texts this short its probabilities hold; long ones make
  it too sure, which "calibrate: platt" mends. The messages are model-written, and easier to tell
  apart than real ones.
data: {path: data/messages.csv, target: kind, positive: spam, text: message}
models:
  - {name: ridge, type: logistic, l2: auto, threshold: f1}
  - {name: lasso, type: logistic, l2: 0, l1: 0.5}
  - {name: svm, type: svm, l2: 0.1}
  - {name: bayes, type: naive_bayes}
