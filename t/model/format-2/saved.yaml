# A fitted model: runexp predict THIS_FILE DATA
format: 2
name: kept
type: saved
target: arrival
classes: [late, "on time"]
positive: "on time"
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
model:
  format: 1
  name: platt
  type: svm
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
  coefficients: [0.087662873152978965, 1.2845557444807063, 0.28294573638783727, -0.15116279079968914,
    -0.01937984482568075, -0.11240310076246689]
  parameters: []
  calibration:
    method: platt
    maps:
    - line: [0.051017200342161909, 1.253916932462571]
  threshold: 0.5
  end: true
calibration:
  method: none
  maps: []
threshold: 0.49999999999999994
end: true
