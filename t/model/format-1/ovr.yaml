# A fitted model: runexp predict THIS_FILE DATA
format: 1
name: ovr
type: ovr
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
  terms:
    - factors: [{column: km, power: 1}]
      centre: 28.680851063829792
      scales: [16.570769102624123]
    - factors: [{column: vehicle, power: 1}]
      scales: []
coefficients: [-0.94224504003101528, 1.8156518377062818, 0.79396173672844372, -0.63583662906237481,
  -0.38976737770588682, 0.2316422700398178, -1.1548456107122624, -1.7257046526331932,
  -0.6134163760998147, 0.082518796949886578, 0.69337533842190979, -0.16247775927197991,
  -0.83383143963890538, -0.10398787359839547, -0.12126714625992779, 0.470112862350897,
  -0.31682293417060703, -0.03202278192036153]
parameters: []
calibration:
  method: none
  maps: []
threshold: .nan
end: true
