name: block
title: "Who \"renews\"?"
seed: 3
data:
  path: members.csv
  target: renewed
  positive: [yes, later]
  header: false
  columns: [id, age, plan, note, renewed]
  id: id
  text: note
  reference: {plan: basic}
  missing_values: {age: [-1, 999]}
  separator: ";"
  decimal: ","
  quote: none
validation: {method: time, column: [day], time_format: "%d/%m", folds: 3}
models:
  - &base {name: a, type: logistic, l2: [0.1, 1], tune: {metric: f1, folds: 3}}
  - {<<: *base, name: a.b, threshold: {cost_fp: 1, cost_fn: 20}, terms: [age*plan, log(age)]}
  - type: svm
    class_weight: {yes: 3}
    degree: {age: 2}
    calibrate: platt
report: {figures: [svg, png], rank_by: mcc}
