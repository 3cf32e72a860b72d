"""Fits the weights of daemon/incidents/src/link/evidence.rs to the matches here, by logistic regression."""

import argparse
import math
import subprocess
from collections import defaultdict
from pathlib import Path

from measure import WRITTEN, incidents, json_lines

# The labels have too few of the cases that these are for, so they keep their weights.
KEPT = {"reprint", "brief", "other type", "two spells"}
UNPENALISED = {"any two reports", "dated"}
PENALTY = 0.5
SWEEPS = 150


def importance(source: str) -> float:
    """Real reports count double, and those that were written to be hard count half."""
    return 2 if source.startswith("ednil") else 0.5 if source[0] in WRITTEN["hard"] else 1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("saved", type=Path, help="the folder of results that measure.py made")
    folder = parser.parse_args().saved
    incident = incidents()
    weights: dict[str, float] = {}
    amounts: dict[str, list[tuple[int, float]]] = defaultdict(list)
    odds: list[float] = []
    labels, counts = [], []
    for collection in ["ednil", *WRITTEN["hard"], *WRITTEN["ordinary"]]:
        saved = folder / f"{collection}.jsonl"
        command = ["cargo", "run", "--quiet", "--package", "eventlens-incidents", "--example", "clues", saved]
        for pair in json_lines(subprocess.check_output(command)):
            one, other = pair["sources"]
            score = sum(weight * amount for _, weight, amount in pair["clues"])
            if one != other and score > -8:
                for name, weights[name], amount in pair["clues"]:
                    amounts[name].append((len(odds), amount))
                odds.append(score)
                labels.append(incident.get(one, one) == incident.get(other, other))
                counts.append(importance(one))

    for name in [it for it in weights if it not in KEPT] * SWEEPS:
        penalty = 0 if name in UNPENALISED else PENALTY
        slope, curve = penalty * weights[name], PENALTY
        for row, amount in amounts[name]:
            chance = 1 / (1 + math.exp(-odds[row]))
            slope += counts[row] * (chance - labels[row]) * amount
            curve += counts[row] * chance * (1 - chance) * amount**2
        weights[name] -= slope / curve
        for row, amount in amounts[name]:
            odds[row] -= slope / curve * amount
    for name, weight in weights.items():
        print(f"{weight:5.1f} {name}")


if __name__ == "__main__":
    main()
