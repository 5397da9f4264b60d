# A lesson. Run it with: ./runexp experiments/hinge-and-logistic.yaml
title: Hinge loss against logistic loss
description: |
  Both losses stand in for the count of errors, which has no slope to follow. The hinge is zero past
  a margin of 1, so only the support vectors hold its boundary, while every row pulls on the
  logistic one. Compare the figures of the boundaries and of the margins.
data:
  synthetic: {shape: blobs, rows: 300, features: 2, distance: 3}
models:
  - {name: logistic, type: logistic, l2: 1}
  - {name: svm, type: svm, l2: 1}
  - {name: wide-margin svm, type: svm, l2: 100}
report: {show: [boundary, margins]}
