# A fitted model: runexp predict THIS_FILE DATA
format: 2
name: bayes
type: naive_bayes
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
  missing_values: []
  keep_rows: false
  header_has: [km, kg, vehicle]
  units: []
smoothing: 0.5
class_counts: [30, 30, 30]
columns:
  - name: km
    means: [47.11333333333333, 22.046666666666667, 39.693333333333335]
    variances: [228.05515589396555, 222.30048922729887, 233.27462256063225]
  - name: kg
    means: [12.573076923076924, 7.0730769230769228, 9.5153846153846153]
    variances: [12.32196747549037, 20.388121321644217, 11.708994102709303]
  - name: vehicle
    levels: [bike, truck, van]
    counts: [9, 14, 6, 17, 4, 6, 4, 12, 18]
  - name: note
    words: ["42", "café", gate, hail, jam, locked, porch, rain, signed, "straße", sunny]
    counts: [6, 10, 17, 3, 10, 4, 7, 5, 7, 12, 6, 5, 13, 6, 4, 9, 5, 14, 7, 7, 15, 9, 5, 10, 5,
      17, 7, 12, 2, 2, 7, 17, 5]
training_means: [-3.7138389495142317, -3.9191160127005182, -3.4763623407824795, -2.0731751067803952,
  -1.877749588249729, -1.8030381336858492, -1.2977040187751716, -1.1829300519114818,
  -1.1830416925276472, -7.420888487130914, -7.4128313208578653, -7.3947992815285675]
calibration:
  method: none
  maps: []
profile:
- column: km
  rows: 90
  missing_share: 0
  range: [-2.5, 75.3]
  cuts: [11.4, 21.2, 26.8, 30.5, 34.5, 39, 45.4, 51.2, 62.2]
  counts: [9, 9, 9, 9, 9, 9, 9, 9, 9, 9]
- column: kg
  rows: 90
  missing_share: 0.13333333333333333
  range: [-3.7, 18.6]
  cuts: [4.6, 6, 7.6, 8.3, 9.7, 10.9, 12.2, 13.6, 15.4]
  counts: [8, 8, 8, 9, 6, 8, 8, 8, 8, 7]
- column: vehicle
  rows: 90
  missing_share: 0
  common: [bike, truck, van]
  counts: [29, 27, 34, 0]
- column: note
  rows: 90
  missing_share: 0
threshold: .nan
end: true
