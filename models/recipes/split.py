"""Writes the parts of public corpora that the recipes train on and hold out.

usage: python3 split.py CORPORA
"""

import gzip
import json
import random
import sys
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

Json = dict[str, Any]
OUTPUT = Path(__file__).parent / "splits"


def read(path: Path) -> str:
    data = path.read_bytes()
    return (gzip.decompress(data) if path.suffix == ".gz" else data).decode()


def read_lines(path: Path) -> list[Json]:
    return [json.loads(line) for line in read(path).split("\n") if line]


def write_lines(name: str, records: Iterable[Json]) -> None:
    lines = (json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    (OUTPUT / name).write_text("".join(lines), encoding="utf-8")


def write_squad(name: str, paragraphs: Iterable[Json]) -> None:
    write_lines(name, [{"data": [{"paragraphs": [it for it in paragraphs if it["qas"]]}]}])


def paragraphs_of(articles: list[Json]) -> list[Json]:
    return [paragraph for article in articles for paragraph in article["paragraphs"]]


def questions_of(paragraphs: list[Json]) -> dict[str, str]:
    return {pair["id"]: pair["question"] for paragraph in paragraphs for pair in paragraph["qas"]}


def asked_in(paragraphs: list[Json], questions: dict[str, str]) -> list[Json]:
    def reworded(pairs: list[Json]) -> list[Json]:
        return [{**pair, "question": questions[pair["id"]]} for pair in pairs if pair["id"] in questions]

    return [{**paragraph, "qas": reworded(paragraph["qas"])} for paragraph in paragraphs]


def split_mlqa(corpora: Path) -> None:
    """Holds out every third Hindi article, and its English twin. The rest are also asked across languages."""
    articles = json.loads(read(corpora / "qa/mlqa-hi.json.gz"))["data"]
    held = paragraphs_of(articles[::3])
    hindi = paragraphs_of([article for index, article in enumerate(articles) if index % 3])
    held_ids = questions_of(held).keys()
    articles = json.loads(read(corpora / "qa/mlqa-en.json"))["data"]
    english = paragraphs_of([it for it in articles if held_ids.isdisjoint(questions_of(it["paragraphs"]))])
    across = asked_in(hindi, questions_of(english)) + asked_in(english, questions_of(hindi))
    write_squad("mlqa-train.json", english + hindi + across)
    write_squad("mlqa-hi-dev.json", held)


def qasrl_paragraph(sentence: Json) -> Json:
    tokens, pairs = sentence["sentenceTokens"], []
    for verb in sentence["verbEntries"].values():
        for question, label in verb["questionLabels"].items():
            judgments = label["answerJudgments"]
            votes = Counter(tuple(span) for judgment in judgments for span in judgment.get("spans") or [])
            for (start, end), count in votes.most_common(1):
                if 2 * count > len(judgments):
                    offset = sum(len(token) + 1 for token in tokens[:start])
                    answer = {"text": " ".join(tokens[start:end]), "answer_start": offset}
                    pairs.append({"id": sentence["sentenceId"], "question": question, "answers": [answer]})
    return {"context": " ".join(tokens), "qas": pairs}


def split_qasrl(corpora: Path) -> None:
    """QA-SRL as reading comprehension, which XLM-RoBERTa has never been tuned for."""
    sentences = [it for part in "ab" for it in read_lines(corpora / f"qasrl/bank-{part}.jsonl.gz")]
    write_squad("qasrl.json", map(qasrl_paragraph, sentences))


def rams_type(record: Json) -> str:
    return str(record["evt_triggers"][0][2][0][0])


def split_rams(corpora: Path) -> None:
    """Holds out ten types, drawn from those with at least eight dev events, and five train events of each."""
    train, dev = read_lines(corpora / "rams/train.jsonlines.gz"), read_lines(corpora / "rams/dev.jsonlines")
    counts = Counter(map(rams_type, train))
    common = sorted(name for name, count in Counter(map(rams_type, dev)).items() if count >= 8 and counts[name] >= 5)
    unseen = random.Random(1).sample(common, 10)
    write_lines("rams-seen-train.jsonl", (it for it in train if rams_type(it) not in unseen))
    write_lines("rams-seen-dev.jsonl", (it for it in dev if rams_type(it) not in unseen))
    write_lines("rams-unseen-dev.jsonl", (it for it in dev if rams_type(it) in unseen))
    shots = ([it for it in train if rams_type(it) == name][:5] for name in unseen)
    write_lines("rams-unseen-50.jsonl", (it for five in shots for it in five))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    OUTPUT.mkdir(exist_ok=True)
    for split in (split_mlqa, split_qasrl, split_rams):
        split(Path(sys.argv[1]))
