# A fitted model: runexp predict THIS_FILE DATA
format: 2
name: spline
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
  missing: impute
  missing_values: []
  header_has: [km]
  units: []
features:
  columns:
    - name: km
      kind: number
      mean: 19.75
      knots: [10, 16.5, 23, 29.5]
  terms:
    - factors: [{column: km, tangent_spline: 1}]
      centre: 0.1620192307692308
      scales: [0.21380225548221574]
    - factors: [{column: km, tangent_spline: 2}]
      centre: 0.24375
      scales: [0.21631328858720919]
    - factors: [{column: km, tangent_spline: 3}]
      centre: 0.24375
      scales: [0.21631328858720919]
    - factors: [{column: km, tangent_spline: 4}]
      centre: 0.1620192307692308
      scales: [0.21380225548221571]
    - factors: [{column: km, tangent_spline: 5}]
      centre: 0.094230769230769229
      scales: [0.22585122779801642]
coefficients: [20.63225, 1.0358089668001034, 1.7490909054576576, -1.8547926346132761, -0.57082227504131633,
  0.38054498250884755]
parameters: []
calibration:
  method: none
  maps: []
threshold: .nan
end: true
