# A fitted model: runexp predict THIS_FILE DATA
format: 2
name: blend
type: blend
target: status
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
  missing_values: []
  keep_rows: false
  header_has: [km, kg, vehicle]
  units: []
weights: [0.18792525143645267, 1.0818164791817584, 1.356052733049371]
members:
  -
    format: 1
    name: line
    type: logistic
    target: status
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
      missing_values: []
      keep_rows: false
      header_has: [km, kg, vehicle]
      units: []
    features:
      columns:
        - name: km
          kind: number
          mean: 52.400000000000006
        - name: vehicle
          kind: levels
          levels: [bike, drone, truck]
          gap: truck
          reference: bike
      terms:
        - factors: [{column: km, power: 1}]
          centre: 52.400000000000006
          scales: [27.850934155488098]
        - factors: [{column: vehicle, power: 1}]
          scales: []
    coefficients: [1.0158981855460192, 0.91057866308139357, -0.80466521189606433, -0.96706627639317233]
    parameters: []
    training_means: [1, 52.400000000000006, 0.34000000000000025, 0.35000000000000031]
    calibration:
      method: none
      maps: []
    threshold: 0.5
    end: true
  -
    format: 1
    name: curve
    type: logistic
    target: status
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
      missing_values: []
      keep_rows: false
      header_has: [km, kg, vehicle]
      units: []
    features:
      columns:
        - name: km
          kind: number
          mean: 52.400000000000006
        - name: kg
          kind: number
          mean: 8.2336666666666662
      terms:
        - factors: [{column: km, power: 1}]
          centre: 52.400000000000006
          scales: [27.850934155488098]
        - factors: [{column: km, power: 2}]
          centre: 3521.4345333333335
          scales: [2982.3991620976526]
        - factors: [{column: kg, power: 1}]
          centre: 8.2336666666666662
          scales: [4.0798406695468987]
        - factors: [{column: kg, power: 2}]
          centre: 84.438366666666667
          scales: [67.885154977595974]
    coefficients: [0.67128114352972224, 0.5729613750819913, 0.68237966578811293, -6.6491955027614811,
      7.0274274863868511]
    parameters: []
    training_means: [1, 52.400000000000006, 3521.4345333333335, 8.2336666666666662, 84.438366666666667]
    calibration:
      method: none
      maps: []
    threshold: 0.5
    end: true
  -
    format: 1
    name: marker
    type: scores
    target: status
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
      missing_values: []
      keep_rows: false
      header_has: [km, kg, vehicle]
      units: []
    columns: [risk]
    parameters: [0]
    training_means: [-0.18693333333333337]
    calibration:
      method: platt
      maps:
      - line: [0.511117261071831, 0.51330266201389863]
    threshold: 0.5
    end: true
calibration:
  method: none
  maps: []
profile:
- column: km
  rows: 300
  missing_share: 0
  range: [5.1, 99.6]
  cuts: [13.9, 23.1, 32.6, 43.2, 51.5, 61.5, 71.6, 81.7, 90.5]
  counts: [30, 30, 30, 30, 30, 30, 30, 31, 29, 30]
- column: vehicle
  rows: 300
  missing_share: 0
  common: [bike, drone, truck]
  counts: [93, 102, 105, 0]
- column: kg
  rows: 300
  missing_share: 0
  range: [1.1, 14.9]
  cuts: [2.6, 3.9, 5.4, 6.9, 8.4, 9.8, 11.2, 12.3, 13.9]
  counts: [32, 30, 28, 30, 32, 30, 29, 29, 32, 28]
- column: risk
  rows: 300
  missing_share: 0
  range: [-7.21, 6.46]
  cuts: [-2.92, -1.96, -1.29, -0.71, -0.28, 0.33, 0.95, 1.81, 2.38]
  counts: [30, 31, 30, 29, 30, 31, 29, 30, 30, 30]
threshold: 0.60133370203543379
end: true
