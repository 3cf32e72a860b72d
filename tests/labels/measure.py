"""Scores tolls and the incident table on EDNIL's English articles and on reports.jsonl, through the command line."""

import argparse
import csv
import gzip
import json
import subprocess
from itertools import combinations
from pathlib import Path
from typing import Any

Pair = tuple[str, ...]


def labels(name: str) -> dict[str, dict[str, str]]:
    with (Path(__file__).parent / name).open(newline="") as file:
        return {row["id"]: row for row in csv.DictReader(file)}


def json_lines(data: bytes) -> list[Any]:
    return [json.loads(line) for line in data.splitlines()]


def extract(options: argparse.Namespace) -> None:
    records = json_lines((options.ednil / "dev.jsonl").read_bytes())
    records += json_lines(gzip.decompress((options.ednil / "train.jsonl.gz").read_bytes()))
    texts = "\n".join(json.dumps({"id": it["doc_id"], "text": it["text"]}) for it in records)
    command = [options.program, "extract", "-", "--with-text", "--format", "jsonl", "--output", options.saved]
    subprocess.run(command + (["--model", options.model] if options.model else []), input=texts.encode(), check=True)


def score_tolls(results: list[Any]) -> None:
    wanted = labels("ednil-dev-tolls.csv")
    right = []
    for result in (it for it in results if it["id"] in wanted):
        toll = (result["frame"] and result["frame"]["roles"]["casualties"]) or {}
        right.append([str(toll.get(harm, "")) == wanted[result["id"]][harm] for harm in ("dead", "injured")])
    dead, injured = (sum(column) for column in zip(*right, strict=True))
    both = sum(map(all, right))
    print(f"tolls: both right in {both} of {len(right)} ({both / len(right):.0%}); dead {dead}, injured {injured}")


def true_pairs(wanted: dict[str, Any]) -> set[Pair]:
    return {pair for pair in combinations(sorted(wanted), 2) if len({wanted[it]["incident"] for it in pair}) == 1}


def found_pairs(*command: str | Path) -> set[Pair]:
    rows = json_lines(subprocess.check_output([*command, "--format", "jsonl"]))
    return {pair for row in rows for pair in combinations(sorted(set(row["sources"])), 2)}


def print_links(name: str, true: set[Pair], found: set[Pair]) -> None:
    right = len(true & found)
    print(
        f"links, {name}: precision {right}/{len(found)} ({right / max(len(found), 1):.0%}),"
        f" recall {right}/{len(true)} ({right / len(true):.0%})"
    )


def score_links(options: argparse.Namespace) -> None:
    incidents = [options.program, "incidents"]
    print_links("EDNIL", true_pairs(labels("ednil-matches.csv")), found_pairs(*incidents, options.saved))
    reports = Path(__file__).parent / "reports.jsonl"
    true = true_pairs({it["id"]: it for it in json_lines(reports.read_bytes())})
    model = ["--model", options.model] if options.model else []
    print_links("written reports", true, found_pairs(*incidents, reports, *model))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ednil", type=Path, help="the folder with train.jsonl.gz and dev.jsonl")
    parser.add_argument("saved", type=Path, help="where the model's results are kept; it runs only if this is new")
    parser.add_argument("--program", default="eventlens")
    parser.add_argument("--model")
    options = parser.parse_args()
    if not options.saved.exists():
        extract(options)
    score_tolls(json_lines(options.saved.read_bytes()))
    score_links(options)


if __name__ == "__main__":
    main()
