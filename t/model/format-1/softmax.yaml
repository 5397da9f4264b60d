# A fitted model: runexp predict THIS_FILE DATA
format: 1
name: softmax
type: softmax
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
features:
  columns:
    - name: km
      kind: number
      mean: 28.680851063829785
    - name: vehicle
      kind: levels
      levels: [bike, truck, van, "(missing)"]
      gap: "(missing)"
      reference: bike
  terms:
    - factors: [{column: km, power: 1}]
      centre: 28.680851063829792
      scales: [16.570769102624123]
    - factors: [{column: vehicle, power: 1}]
      scales: []
coefficients: [0, 0, 0, 0, 0, -1.5501253257140473, -3.0529503379358096, 2.1378307348215433, 2.3999792976551868,
  0.89972308926400557, -0.3392000031632072, -1.6118570685879736, 1.6678734040450882,
  1.091745464832593, 0.52526595487470817]
parameters: []
calibration:
  method: none
  maps: []
threshold: .nan
end: true
