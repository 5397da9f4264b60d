# A fitted model: runexp predict THIS_FILE DATA
format: 1
name: terms
type: logistic
target: arrival
classes: [late, "on time"]
positive: late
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
    - name: kg
      kind: number
      mean: 9.95454545454545
    - name: vehicle
      kind: levels
      levels: [bike, truck, van, "(missing)"]
      gap: "(missing)"
  terms:
    - factors: [{column: km, power: 1}]
      centre: 28.680851063829792
      scales: [16.570769102624123]
    - factors: [{column: km, log_power: 1}]
      centre: 3.0965016219952126
      scales: [0.84257675666873333]
    - factors: [{column: kg, power: 1}]
      centre: 9.9545454545454533
      scales: [5.8380673431393646]
    - factors: [{column: kg, power: 2}]
      centre: 133.17600550964187
      scales: [120.52452931862632]
    - factors: [{column: vehicle, power: 1}]
      scales: []
    - factors: [{column: km, power: 1}, {column: kg, power: 1}]
      centre: 277.45957343649252
      scales: [243.36530354624492]
    - factors: [{column: km, power: 1}, {column: vehicle, power: 1}]
      scales: [15.301023051482897, 15.015836738259139, 17.069542371251359, 10.786558783085862]
coefficients: [-0.56385610596970848, 1.1515848505368784, 0.59657981531068272, -1.5739872284239167,
  1.5780443804728654, 0.76693131702211192, -0.42593535090550017, -0.08105181008526964,
  -0.25994415603134036, -0.073379663928846137, 0.14347694632332858, 0.51014138234264284,
  0.27769551675388704, 0.41597766191203317]
parameters: []
calibration:
  method: isotonic
  maps:
  - scores: [-4.5960021313510619, -2.9462405633949453, -2.8533748682042468, -2.1628990603563514,
      -2.0977835713880064, -1.4093310467323823, -1.278181990178183, -0.1691759169524874,
      -0.15284318117211804, -0.13633454446572318, -0.13387392179557064, 0.63278095781744659,
      0.64274954451250865, 0.76503787736256357, 0.77709448372784673, 1.5492497883833023,
      1.5645135951081059, 3.5380211621614057, 3.6193393260485998, 5.2805225696855356]
    probabilities: [0, 0, 0.11764705882352941, 0.11764705882352941, 0.16666666666666666, 0.16666666666666666,
      0.20833333333333334, 0.20833333333333334, 0.5, 0.5, 0.55555555555555558, 0.55555555555555558,
      0.66666666666666663, 0.66666666666666663, 0.85, 0.85, 0.94594594594594594,
      0.94594594594594594, 1, 1]
threshold: 0.5
end: true
