# A fitted model: runexp predict THIS_FILE DATA
format: 1
name: scores-by-class
type: scores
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
columns: [p_high, p_low, p_mid]
parameters: [1]
calibration:
  method: none
  maps: []
threshold: .nan
end: true
