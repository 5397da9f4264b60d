# A fitted model: runexp predict THIS_FILE DATA
format: 1
name: text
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
    - name: note
      kind: text
      words: ["42", "café", gate, jam, locked, porch, rain, signed, "straße", sunny]
      idf: [1.740613717798869, 2.4337608983588144, 1.5864630379716107, 2.4063619241706995, 2.4337608983588144,
        2.2106173470446047, 2.6850753266397205, 2.2560797211213619, 2.4337608983588144,
        2.2560797211213619]
    - name: km
      kind: number
      mean: 28.680851063829785
  terms:
    - factors: [{column: note, power: 1}]
      scales: []
    - factors: [{column: km, power: 1}]
      centre: 28.680851063829792
      scales: [16.570769102624123]
coefficients: [0.23665970806883804, 0.030284676492423838, -0.50211709737231258, 0.36765145745954675,
  0.66579816520444379, 1.2526214930372301, -0.97969069279541643, 0.37666825246165503,
  -1.0515709295429554, 0.88423770689493442, -1.099896079818439, 1.754415258717207]
parameters: []
calibration:
  method: none
  maps: []
threshold: 0.5
end: true
