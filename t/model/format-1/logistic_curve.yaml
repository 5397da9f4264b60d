# A fitted model: runexp predict THIS_FILE DATA
format: 1
name: logistic_curve
type: logistic_curve
target: minutes
classes: []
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
  missing: drop
  missing_values:
  - marks: ["-99"]
    column: kg
features:
  columns:
    - name: km
      kind: number
      mean: 28.979104477611944
  terms:
    - factors: [{column: km, power: 1}]
      centre: 28.979104477611944
      scales: [17.25040806191312]
coefficients: [28.979104477611944, 17.25040806191312]
parameters: [39.656211062279318, 0.17434604299790954, 24.584740336844167]
calibration:
  method: none
  maps: []
threshold: .nan
end: true
