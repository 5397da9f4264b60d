# A fitted model: runexp predict THIS_FILE DATA
format: 1
name: logistic
type: logistic
target: arrival
classes: [late, "on time"]
positive: late
data:
  format: csv
  header: true
  columns: []
  separator: ","
  decimal: ""
  quote: "\""
  skip: 0
  encoding: utf-8
  ignore_case: unset
  missing: impute
  missing_values:
  - marks: ["-99"]
    column: kg
features:
  columns:
    - name: km
      kind: number
      mean: 28.680851063829785
    - name: kg
      kind: number
      mean: 9.95454545454545
    - name: vehicle
      kind: levels
      levels: [bike, truck, van, "(missing)"]
      gap: "(missing)"
      reference: bike
  terms:
    - factors: [{column: km, power: 1}]
      centre: 28.680851063829792
      scales: [16.570769102624123]
    - factors: [{column: kg, power: 1}]
      centre: 9.9545454545454533
      scales: [5.8380673431393646]
    - factors: [{column: vehicle, power: 1}]
      scales: []
coefficients: [0.72478080964239344, 2.0586979782868573, -0.15507563677159317, -0.60163070711885125,
  -0.86515326949546478, -0.50012121875117732]
parameters: []
calibration:
  method: none
  maps: []
threshold: 0.30238080288980013
end: true
