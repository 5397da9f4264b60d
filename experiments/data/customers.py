"""Writes customers.csv and customers-next-month.csv: invented subscribers, some of whom cancel."""

import csv
import math
import random
from pathlib import Path

COLUMNS = ["customer", "region", "contract", "months", "monthly_fee", "support_calls",
           "days_since_use", "autopay", "value", "cancelled"]
CONTRACT_RISK = {"monthly": 0.0, "one year": -1.1, "two years": -2.0}


def draw_customer(rng: random.Random, number: int) -> list[str | int]:
    """One row. In the west people leave for a reason that no column records."""
    region = rng.choice(["north", "east", "south", "west"])
    contract = rng.choices(list(CONTRACT_RISK), [5, 3, 2])[0]
    months = rng.randint(1, 60)
    fee = rng.randint(20, 90)
    calls = int(rng.expovariate(0.7))
    idle = int(rng.expovariate(1 / 9))
    autopay = rng.choice(["yes", "no"])
    risk = (CONTRACT_RISK[contract] - 0.035 * (months - 30) + 0.015 * (fee - 55)
            + 0.45 * calls + 0.06 * idle - 0.5 * (autopay == "yes"))
    log_odds = -1.7 + 0.2 * risk if region == "west" else -2.2 + risk
    cancelled = "yes" if rng.random() < 1 / (1 + math.exp(-log_odds)) else "no"
    value = round(fee * rng.uniform(1, 3))
    return [f"C{number:04d}", region, contract, months, fee, calls, idle, autopay, value, cancelled]


def write(name: str, rows: list[list[str | int]], width: int) -> None:
    """Writes the first `width` columns beside this script."""
    with Path(__file__).with_name(name).open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(COLUMNS[:width])
        writer.writerows(row[:width] for row in rows)


def main() -> None:
    """Next month's outcome is not known yet, so that file lacks the last column."""
    rng = random.Random(1)
    rows = [draw_customer(rng, number) for number in range(1, 2501)]
    write("customers.csv", rows[:2000], len(COLUMNS))
    write("customers-next-month.csv", rows[2000:], len(COLUMNS) - 1)


if __name__ == "__main__":
    main()
