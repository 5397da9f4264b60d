# A fitted model: runexp predict THIS_FILE DATA
format: 1
name: scores
type: scores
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
columns: [risk]
parameters: [0]
calibration:
  method: none
  maps: []
threshold: 0
end: true
