# A linear model can bend if its terms do. The straight line leaves a curve in its residuals; the
# square removes it, and more freedom than that buys nothing on held-out rows.
title: Basis functions and what residuals show
data:
  synthetic: {shape: parabola, rows: 200}
models:
  - {name: line, type: linear}
  - {name: parabola, type: linear, degree: 2}
  - {name: spline, type: linear, knots: 5}
