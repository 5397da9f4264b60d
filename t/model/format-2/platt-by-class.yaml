# A fitted model: runexp predict THIS_FILE DATA
format: 2
name: platt-by-class
type: scores
target: level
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
  missing_values: []
  header_has: [late, risk, p_low]
  units: []
columns: [p_high, p_low, p_mid]
parameters: [1]
calibration:
  method: platt
  maps:
  - line: [0.14887422340687129, 1.0721571419332137]
  - line: [-0.211814571603692, 0.94956971134980828]
  - line: [0.27831935015676312, 1.4093336004488852]
  of_log_odds: true
threshold: .nan
end: true
