# Both losses stand in for the count of errors, which has no slope to follow. The hinge is zero past
# a margin of 1, so only the support vectors hold its boundary; the logistic loss hears every row.
# See the margins and boundary figures.
title: Hinge loss against logistic loss
data:
  synthetic: {shape: blobs, rows: 300, features: 2, distance: 3}
models:
  - {name: logistic, type: logistic, l2: 1}
  - {name: svm, type: svm, l2: 1}
  - {name: wide-margin svm, type: svm, l2: 100}
