# A fitted model: runexp predict THIS_FILE DATA
format: 2
name: scripts
type: logistic
target: liked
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
  header_has: [drink, note]
  units: []
features:
  columns:
    - name: drink
      kind: levels
      levels: ["café", moka]
      gap: moka
    - name: note
      kind: text
      words: ["12", "crème", "नमस्ते", "ที่นี่", "นี่ดี", "コー",
        "ヒー", "ーヒ", "不好", "好喝", "很好"]
      idf: [2.4718165345580525, 2.0663514264498879, 2.1664348850068711, 2.1664348850068711, 2.1664348850068711,
        2.11514159061932, 2.11514159061932, 2.11514159061932, 2.2776605201170952,
        2.2776605201170952, 2.2776605201170952]
  terms:
    - factors: [{column: drink, power: 1}]
      scales: []
    - factors: [{column: note, power: 1}]
      scales: []
coefficients: [-0.50537519366292716, 0.41309438607810506, -0.41309438607810567, -0.41110392333633705,
  0.014762508742011623, -0.16660761932815438, -0.069125872499727584, -0.069125872499727584,
  -0.31664344780619041, -0.31664344780619041, -0.31664344780619041, -0.46193080530753755,
  1.1484902078273793, 1.1484902078273793]
parameters: []
calibration:
  method: none
  maps: []
threshold: 0.5
end: true
