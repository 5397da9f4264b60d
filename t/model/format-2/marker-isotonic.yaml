# A fitted model: runexp predict THIS_FILE DATA
format: 2
name: marker-isotonic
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
columns: [risk]
parameters: [0]
lower_is_positive: true
calibration:
  method: isotonic
  maps:
  - scores: [-2.49, -0.97, -0.96, -0.8, -0.79, 1.4, 1.42, 1.48, 1.55, 2.98]
    probabilities: [0, 0, 0.2857142857142857, 0.2857142857142857, 0.37272727272727274, 0.37272727272727274,
      0.5, 0.5, 1, 1]
threshold: 0.5
end: true
