"""Scores the `news` ontology against a file of labels, through the command line. Words that overlap count as the same."""

import argparse
import json
import subprocess
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Json = dict[str, Any]


def overlap(one: Json, other: Json) -> bool:
    return bool(one["start"] < other["end"] and other["start"] < one["end"])


def twin(event: Json, others: list[Json]) -> Json | None:
    return next((it for it in others if it["type"] == event["type"] and overlap(it["trigger"], event["trigger"])), None)


def is_among(argument: Json, event: Json) -> bool:
    own = [it for it in event["arguments"] if it["role"] == argument["role"]]
    spans = [span for it in own for span in (it, it.get("refers_to")) if span]
    return any(overlap(span, it) for span in spans for it in (argument, argument.get("refers_to")) if it)


def band(found: Json) -> str:
    low = min(int(found["score"] * 5), 4) / 5
    return f"scoring {low:.1f} to {low + 0.2:.1f}"


def judge(found: list[Json], wanted: list[Json]) -> Iterator[tuple[str, bool]]:
    for event in wanted:
        yield "events found", twin(event, found) is not None
    for event in found:
        label = twin(event, wanted)
        yield "events right", label is not None
        yield f"events right, {band(event)}", label is not None
        if label:
            happened = label["modality"] == "actual"
            yield "modality right", event["modality"] == label["modality"]
            yield f"shown as actual, of those that are{'' if happened else ' not'}", event["modality"] == "actual"
            yield from (("arguments found", is_among(it, event)) for it in label["arguments"])
            for argument in event["arguments"]:
                yield "arguments right", is_among(argument, label)
                yield f"arguments right, {band(argument)}", is_among(argument, label)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", type=Path, help="eventlens JSONL with texts and events")
    parser.add_argument("--ids", default="", help="keeps the documents whose id starts with this")
    parser.add_argument("--program", default="eventlens")
    parser.add_argument("--model", default="english")
    options = parser.parse_args()
    records = [json.loads(line) for line in options.labels.read_bytes().splitlines()]
    records = [it for it in records if it["id"].startswith(options.ids)]
    texts = "\n".join(json.dumps({"id": it["id"], "text": it["text"]}) for it in records)
    command = [options.program, "extract", "-", "--model", options.model, "--format", "jsonl"]
    results = map(json.loads, subprocess.check_output(command, input=texts.encode()).splitlines())
    counts = Counter(it for one, other in zip(results, records, strict=True) for it in judge(one["events"], other["events"]))
    for name in sorted({name for name, _ in counts}):
        yes, total = counts[name, True], counts[name, True] + counts[name, False]
        print(f"{name}: {yes} of {total} ({yes / total:.0%})")


if __name__ == "__main__":
    main()
