# A fitted model: runexp predict THIS_FILE DATA
format: 1
name: splines
type: linear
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
      mean: 28.979104477611941
      knots: [1.3, 18.2, 40.633333333333333, 59.9]
    - name: kg
      kind: number
      mean: 10.017164179104478
  terms:
    - factors: [{column: km, spline: 1}]
      centre: 0.18920249495189262
      scales: [0.23065805555602112]
    - factors: [{column: km, spline: 2}]
      centre: 0.24507557493803808
      scales: [0.21235666177250989]
    - factors: [{column: km, spline: 3}]
      centre: 0.23411053800255158
      scales: [0.20969648297066187]
    - factors: [{column: km, spline: 4}]
      centre: 0.17226990063102607
      scales: [0.21960289654856557]
    - factors: [{column: km, spline: 5}]
      centre: 0.069446527558192334
      scales: [0.17829043616406995]
    - factors: [{column: kg, power: 1}]
      centre: 10.017164179104478
      scales: [5.9785003625479112]
coefficients: [22.267910447761196, -0.60580961517556653, 1.647110007952685, 9.5280244710257769,
  7.63245134988978, 6.9924068329995368, 0.10833781552854117]
parameters: []
calibration:
  method: none
  maps: []
threshold: .nan
end: true
