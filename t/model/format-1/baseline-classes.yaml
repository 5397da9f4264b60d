# A fitted model: runexp predict THIS_FILE DATA
format: 1
name: baseline
type: baseline
target: delay
classes: [high, low, mid]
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
parameters: [0.35333333333333333, 0.34666666666666668, 0.3]
calibration:
  method: none
  maps: []
threshold: .nan
end: true
