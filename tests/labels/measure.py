"""Scores tolls and the incident table on EDNIL's English articles and on reports.jsonl, through the command line."""

import argparse
import csv
import gzip
import json
import subprocess
from functools import cache
from itertools import combinations
from pathlib import Path
from typing import Any

Pair = tuple[str, ...]
HERE = Path(__file__).parent
# The collections of reports.jsonl, by the first letter of their ids.
WRITTEN = {"hard": "abcd", "ordinary": "efg", "held out": "h"}


def labels(name: str) -> dict[str, dict[str, str]]:
    with (HERE / name).open(newline="") as file:
        return {row["id"]: row for row in csv.DictReader(file)}


def json_lines(data: bytes) -> list[Any]:
    return [json.loads(line) for line in data.splitlines()]


@cache
def written() -> list[Any]:
    return json_lines((HERE / "reports.jsonl").read_bytes())


def incidents() -> dict[str, str]:
    """By a report's id. One that is not here is alone."""
    return {it["id"]: it["incident"] for it in [*labels("ednil-matches.csv").values(), *written()]}


def records_of(collection: str, ednil: Path) -> list[Any]:
    if collection != "ednil":
        return [it for it in written() if it["id"].startswith(collection)]
    records = json_lines((ednil / "dev.jsonl").read_bytes())
    records += json_lines(gzip.decompress((ednil / "train.jsonl.gz").read_bytes()))
    return [{"id": it["doc_id"], "text": it["text"]} for it in records]


def results_of(collection: str, options: argparse.Namespace) -> Path:
    saved: Path = options.saved / f"{collection}.jsonl"
    if not saved.exists():
        texts = "\n".join(map(json.dumps, records_of(collection, options.ednil)))
        command = [options.program, "extract", "-", "--with-text", "--format", "jsonl", "--output", saved]
        subprocess.run(command + (["--model", options.model] if options.model else []), input=texts.encode(), check=True)
    return saved


def score_tolls(results: list[Any]) -> None:
    wanted = labels("ednil-dev-tolls.csv")
    right = []
    for result in (it for it in results if it["id"] in wanted):
        toll = (result["frame"] and result["frame"]["roles"]["casualties"]) or {}
        right.append([str(toll.get(harm, "")) == wanted[result["id"]][harm] for harm in ("dead", "injured")])
    dead, injured = (sum(column) for column in zip(*right, strict=True))
    both = sum(map(all, right))
    print(f"tolls: both right in {both} of {len(right)} ({both / len(right):.0%}); dead {dead}, injured {injured}")


def score_links(name: str, collections: list[str], options: argparse.Namespace) -> None:
    incident = incidents()
    true: set[Pair] = set()
    found: set[Pair] = set()
    for saved in (results_of(it, options) for it in collections):
        ids = sorted(incident.keys() & {it["id"] for it in json_lines(saved.read_bytes())})
        true |= {(one, other) for one, other in combinations(ids, 2) if incident[one] == incident[other]}
        rows = json_lines(subprocess.check_output([options.program, "incidents", saved, "--format", "jsonl"]))
        found |= {pair for row in rows for pair in combinations(sorted(set(row["sources"])), 2)}
    right = len(true & found)
    print(
        f"links, {name}: precision {right}/{len(found)} ({right / max(len(found), 1):.0%}),"
        f" recall {right}/{len(true)} ({right / len(true):.0%})"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ednil", type=Path, help="the folder with train.jsonl.gz and dev.jsonl")
    parser.add_argument("saved", type=Path, help="a folder for the model's results; it runs only for those not there")
    parser.add_argument("--program", default="eventlens")
    parser.add_argument("--model")
    options = parser.parse_args()
    options.saved.mkdir(exist_ok=True)
    score_tolls(json_lines(results_of("ednil", options).read_bytes()))
    score_links("EDNIL", ["ednil"], options)
    for name, letters in WRITTEN.items():
        score_links(name, list(letters), options)


if __name__ == "__main__":
    main()
