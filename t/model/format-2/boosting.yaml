# A fitted model: runexp predict THIS_FILE DATA
format: 2
name: boosting
type: boosting
target: speed
classes: [fast, slow, usual]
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
columns:
  - name: km
    cuts: [10, 22.5, 45, 77.5]
  - name: kg
    cuts: [1.5, 2.5, 3.5, 4.5, 5.5, 6.5, 7.5, 8.5, 9.5, 10.5, 11.5]
  - name: vehicle
    levels: [drone, bike, truck]
base: [-1.0658224658451187, -1.0986122886681098, -1.1325138403437909]
unit: 5.9604644775390625e-08
members: 1
rounds: 3
trees:
  - "0=4-5 2=2 6143612/34 -2026565/12 -5268995/30"
  - "0=5 2=0-1,3 1806777/17 -4697620/41 8775775/17"
  - "0=5 0=0,2-5 -1373395/22 2449670/36 -4375025/18"
  - "0=0,3-5 2=2 5319261/22 -611579/8 0=0,4-5 -1032978/16 -4438101/29"
  - "0=4-5 1=10-12 -4844390/37 943550/8 5105413/25"
  - "0=5 1=9-12 2329308/36 -1473041/24 -3523624/17"
  - "0=4-5 2=2 3451205/36 -1895413/13 -3883359/32"
  - "0=5 2=0-1,3 2165013/15 -3860926/37 4029157/13"
  - "0=5 1=6-12 2682895/24 -619804/31 -2809313/15"
calibration:
  method: none
  maps: []
profile:
- column: km
  rows: 90
  missing_share: 0
  range: [5, 95]
  cuts: [5, 15, 30, 60]
  counts: [23, 14, 18, 16, 19]
- column: kg
  rows: 90
  missing_share: 0.1111111111111111
  range: [1, 12]
  cuts: [1, 3, 4, 5, 6, 8, 9, 10, 11]
  counts: [9, 12, 5, 10, 8, 6, 11, 10, 8, 1]
- column: vehicle
  rows: 90
  missing_share: 0
  common: [bike, drone, truck]
  counts: [27, 36, 27, 0]
threshold: .nan
end: true
