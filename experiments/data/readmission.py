"""Writes readmission.csv and readmission-second-site.csv: invented patients of two hospitals."""

import csv
import math
import random
from pathlib import Path
from typing import NamedTuple

COLUMNS = ["patient", "age", "sex", "diabetes", "score", "marker", "bmi", "readmitted"]


class Site(NamedTuple):
    """A hospital's case mix, and the log-odds that its patients start from."""

    file: str
    prefix: str
    patients: int
    mean_age: float
    mean_score: float
    diabetic_share: float
    baseline: float


SITES = [Site("readmission.csv", "A", 900, 63, 7, 0.25, -2.1),
         Site("readmission-second-site.csv", "B", 600, 68, 8, 0.35, -1.2)]


def draw_patient(rng: random.Random, site: Site, number: int) -> list[str | int | float]:
    """One row. Age adds risk only after 60, and sex and body mass add none."""
    age = min(95, max(25, round(rng.gauss(site.mean_age, 13))))
    sex = rng.choice(["female", "male"])
    diabetic = rng.random() < site.diabetic_share
    score = min(19, max(0, round(rng.gauss(site.mean_score + 0.04 * (age - site.mean_age), 3))))
    marker = round(rng.lognormvariate(3.4 + 0.03 * (score - 7), 0.35), 1)
    bmi = round(rng.gauss(26.5 + 2 * diabetic, 4), 1)
    log_odds = (site.baseline + 0.22 * (score - 7) + 0.055 * (marker - 32) + 0.5 * diabetic
                + 0.0028 * max(0, age - 60) ** 2)
    readmitted = "yes" if rng.random() < 1 / (1 + math.exp(-log_odds)) else "no"
    return [f"{site.prefix}{number:03d}", age, sex, "yes" if diabetic else "no", score,
            "" if rng.random() < 0.03 else marker, "" if rng.random() < 0.06 else bmi, readmitted]


def main() -> None:
    """Writes each site's file beside this script."""
    rng = random.Random(1)
    for site in SITES:
        with Path(__file__).with_name(site.file).open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file, lineterminator="\n")
            writer.writerow(COLUMNS)
            writer.writerows(draw_patient(rng, site, n) for n in range(1, site.patients + 1))


if __name__ == "__main__":
    main()
