# A fitted model: runexp predict THIS_FILE DATA
format: 2
name: other-class
type: scores
target: late
classes: ["no", "yes"]
positive: "yes"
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
  missing_values: []
  header_has: [level, risk, p_low]
  units: []
columns: [p_low]
parameters: [1]
lower_is_positive: true
calibration:
  method: none
  maps: []
threshold: 0.3
end: true
