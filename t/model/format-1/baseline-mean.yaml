# A fitted model: runexp predict THIS_FILE DATA
format: 1
name: baseline
type: baseline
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
parameters: [22.267910447761196]
calibration:
  method: none
  maps: []
threshold: .nan
end: true
