"""How often the dashboard marks a rise that is none, and one that was put there, in simulated clinics.

python benchmarks/rises.py
"""

from collections import Counter

import numpy as np

from plantclinic.cases.dashboard.summing import Sums
from plantclinic.cases.dashboard.weeks import Period, monday_of

SEED = 0
YEARS, OUTBREAKS = 100, 300
VOLUMES = (10, 40, 200)
FIRST, BEFORE = 100_000, 9
CROPS, DISTRICTS = 3, 8
SHARES = 1 / np.arange(1, 13) / sum(1 / np.arange(1, 13))
RISING = 3
"""The fourth commonest problem, with 8% of the cases."""

CLINICS = {
    "steady": {},
    "calls triple in one week of ten": {"surges": 0.1},
    "closed in one week of four": {"closed": 0.25},
    "each share wanders by 30% a week": {"wander": 0.3},
}


def rates(random, volume, weeks, surges=0.0, closed=0.0, wander=0.0):
    """Expected cases by week, problem, crop and district."""
    calls = volume * np.where(random.random(weeks) < surges, 3, 1) * (random.random(weeks) >= closed)
    shares = SHARES * random.lognormal(0, wander, (weeks, len(SHARES)))
    weekly = calls[:, None] * shares / shares.sum(axis=1, keepdims=True)
    return np.tile(weekly[..., None, None] / (CROPS * DISTRICTS), (CROPS, DISTRICTS))


def rises(cases):
    def tally(counts):
        return Counter(
            {(FIRST + int(w), str(p), str(n)): int(counts[w, p, n]) for w, p, n in np.argwhere(counts)}
        )

    period = Period(FIRST + BEFORE, FIRST + len(cases) - 1)
    return Sums(tally(cases.sum(axis=3)), tally(cases.sum(axis=2)), period, None).rises


def false_marks_a_year(random, volume, clinic):
    years = (random.poisson(rates(random, volume, BEFORE + 52, **clinic)) for _ in range(YEARS))
    return np.mean([len(rises(cases)) for cases in years])


def detected(random, volume, factor, districts):
    """The share of one-week outbreaks that are marked in that week."""
    expected = rates(random, volume, BEFORE + 1)
    expected[-1, RISING, :, :districts] *= factor
    wanted = monday_of(FIRST + BEFORE), str(RISING)
    trials = (rises(random.poisson(expected)) for _ in range(OUTBREAKS))
    return np.mean([any((rise.week, rise.problem) == wanted for rise in found) for found in trials])


def main():
    random = np.random.default_rng(SEED)
    print("cases a week:", *VOLUMES, sep="\t")
    for name, clinic in CLINICS.items():
        found = (f"{false_marks_a_year(random, volume, clinic):.2f}" for volume in VOLUMES)
        print(f"false marks a year, {name}", *found, sep="\t")
    for factor, districts in ((2, DISTRICTS), (3, DISTRICTS), (5, DISTRICTS), (10, DISTRICTS), (10, 1)):
        found = (f"{detected(random, volume, factor, districts):.0%}" for volume in VOLUMES)
        print(f"marked, {factor} times the cases in {districts} of {DISTRICTS} districts", *found, sep="\t")


if __name__ == "__main__":
    main()
