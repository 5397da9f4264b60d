# After the run, list the 50 likeliest of next month's 500 customers, each with three reasons:
#
#   ./runexp predict reports/whom-to-call/models/budget.yaml \
#       experiments/data/customers-next-month.csv --top 50 --explain 3 --id region --id value
title: Whom should we call?
description: |
  Which customers should get a call before they cancel? A call costs 25, and a customer's value is
  what calling a leaver keeps on average. See what calling the top rows saves against calling
  everyone or no one, what drives the risk, and that the west is hard to predict.
data: {path: data/customers.csv, target: cancelled, id: customer}
models:
  - {name: cheapest, type: logistic, threshold: cost}        # calls wherever that pays
  - {name: budget, type: logistic, threshold: {top: 0.1}}    # has staff for one customer in ten
  - {name: even odds, type: logistic}                        # calls above a risk of 0.5
report:
  costs: {tp: 25, fp: 25, fn: value}
  by: [region]
  analyses: [importance, effects]
