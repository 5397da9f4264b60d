# A fitted model: runexp predict THIS_FILE DATA
format: 2
name: restricted-spline
type: linear
target: risk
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
  keep_rows: false
  header_has: [km, kg, vehicle]
  units: []
features:
  columns:
    - name: km
      kind: number
      mean: 33.3625
      knots: [7.83, 27.095, 31.31, 73.160000000000025]
    - name: kg
      kind: number
      mean: -2.9777777777777779
  terms:
    - factors: [{column: km, power: 1}]
      centre: 33.3625
      scales: [23.864661810579538]
    - factors: [{column: km, restricted_spline: 1}]
      centre: 8.8752367140596391
      scales: [18.850653340167277]
    - factors: [{column: km, restricted_spline: 2}]
      centre: 0.79094509583613948
      scales: [2.1883156082368309]
    - factors: [{column: kg, power: 1}]
      centre: -2.9777777777777779
      scales: [34.345071707848909]
coefficients: [-0.073333333333333486, 0.92524608192475333, -7.60658192309968, 7.0171083075743805,
  0.35604532134669736]
parameters: []
training_means: [1, 33.3625, 8.8752367140596391, 0.79094509583613948, -2.9777777777777779]
calibration:
  method: none
  maps: []
profile:
- column: km
  rows: 9
  missing_share: 0.1111111111111111
  range: [0.2, 95]
  cuts: [0.2, 22, 24.8, 29.9, 30.1, 32.3, 32.6]
  counts: [1, 1, 1, 1, 1, 1, 1, 1]
- column: kg
  rows: 9
  missing_share: 0
  range: [-99, 17.1]
  cuts: [-99, 1.4, 2.3, 6.5, 7.9, 8.8, 11.3, 16.9]
  counts: [1, 1, 1, 1, 1, 1, 1, 1, 1]
threshold: .nan
end: true
