# A fitted model: runexp predict THIS_FILE DATA
format: 1
name: softmax-platt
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
  terms:
    - factors: [{column: km, power: 1}]
      centre: 28.680851063829792
      scales: [16.570769102624123]
    - factors: [{column: vehicle, power: 1}]
      scales: []
coefficients: [-0.08127791948292494, 1.3916969332236102, 0.60282086469793938, -0.43960068932185004,
  -0.345943753693484, 0.1827235783173955, -0.23532160927643478, -1.3393521057615494,
  -0.51692443529194, 0.15677274104838579, 0.50972334994802648, -0.14957165570447317,
  0.31659952875935971, -0.05234482746206072, -0.085896429405999369, 0.28282794827346425,
  -0.16377959625454253, -0.033151922612922338]
parameters: []
calibration:
  method: platt
  maps:
  - line: [0.0047920795232390123, 0.99046303331661367]
  - line: [-0.045096154890388207, 0.82354846497299794]
  - line: [-0.26373035362319186, 0.67272190722454228]
threshold: .nan
end: true
