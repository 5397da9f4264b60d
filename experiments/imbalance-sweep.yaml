# A lesson. Run it with: ./runexp experiments/imbalance-sweep.yaml
title: Accuracy rises as the problem gets harder
description: |
  The two classes stay just as hard to tell apart while the positive one grows rare, so the AUC
  stays near 0.86. Follow the plain model in the figure: its accuracy rises towards 1 while its F1
  falls towards 0.
data:
  synthetic: {shape: blobs, rows: 20000, distance: 1.5}
models:
  - {name: plain, type: logistic}
  - {name: tuned threshold, type: logistic, threshold: f1}
sweep:
  data.synthetic.positive_share: [0.5, 0.2, 0.1, 0.05, 0.02, 0.01, 0.005]
report: {predictions: false}
