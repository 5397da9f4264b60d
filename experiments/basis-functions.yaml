# A lesson. Run it with: ./runexp experiments/basis-functions.yaml
title: Basis functions and what residuals show
description: |
  A linear model can bend if its terms do. In the figures of the fits, the straight line misses the
  bend, and under "Can I trust it?" its residuals still show a curve. The square removes that curve,
  and the spline's further freedom buys nothing on held-out rows.
data:
  synthetic: {shape: parabola, rows: 200}
models:
  - {name: line, type: linear}
  - {name: parabola, type: linear, degree: 2}
  - {name: spline, type: linear, knots: 5}
