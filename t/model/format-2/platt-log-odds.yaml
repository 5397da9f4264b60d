# A fitted model: runexp predict THIS_FILE DATA
format: 2
name: platt-log-odds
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
columns: [p_high]
parameters: [1]
calibration:
  method: platt
  maps:
  - line: [0.14887422340687129, 1.0721571419332137]
  of_log_odds: true
threshold: 0.5
end: true
