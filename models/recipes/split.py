"""Writes the questions that the multilingual recipes train on and hold out, as SQuAD files.

usage: python3 split.py CORPORA
"""

import gzip
import json
import sys
from collections import Counter
from pathlib import Path
from typing import Any

Json = dict[str, Any]
HERE = Path(__file__).parent
OUTPUT = HERE / "splits"


def read(path: Path) -> str:
    data = path.read_bytes()
    return (gzip.decompress(data) if path.suffix == ".gz" else data).decode()


def read_lines(path: Path) -> list[Json]:
    return [json.loads(line) for line in read(path).split("\n") if line]


def write_squad(name: str, paragraphs: list[Json]) -> None:
    squad = {"data": [{"paragraphs": [it for it in paragraphs if it["qas"]]}]}
    (OUTPUT / name).write_text(json.dumps(squad, ensure_ascii=False), encoding="utf-8")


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
    write_squad("mlqa-hi-train.json", hindi)
    write_squad("mlqa-hi-dev.json", held)


def pair(name: str, question: str, answer: str, start: int) -> Json:
    return {"id": name, "question": question, "answers": [{"text": answer, "answer_start": start}]}


def qasrl_paragraph(sentence: Json) -> Json:
    """Keeps the answers that most labellers gave."""
    tokens, pairs = sentence["sentenceTokens"], []
    for verb in sentence["verbEntries"].values():
        for question, label in verb["questionLabels"].items():
            judgments = label["answerJudgments"]
            votes = Counter(tuple(span) for judgment in judgments for span in judgment.get("spans") or [])
            for (start, end), count in votes.most_common(1):
                if 2 * count > len(judgments):
                    offset = sum(len(token) + 1 for token in tokens[:start])
                    pairs.append(pair(sentence["sentenceId"], question, " ".join(tokens[start:end]), offset))
    return {"context": " ".join(tokens), "qas": pairs}


def indic_paragraph(record: Json) -> Json:
    """An answer is at the first place that has its words."""
    name, text = record["id"], record["text"]
    pairs = [pair(name, question, answer, text.index(answer)) for question, answer in record["questions"]]
    return {"context": text, "qas": pairs}


def main(corpora: Path) -> None:
    OUTPUT.mkdir(exist_ok=True)
    split_mlqa(corpora)
    sentences = [it for part in "ab" for it in read_lines(corpora / f"qasrl/bank-{part}.jsonl.gz")]
    write_squad("qasrl.json", [qasrl_paragraph(it) for it in sentences])
    write_squad("indic.json", [indic_paragraph(it) for it in read_lines(HERE / "data/questions-indic.jsonl")])


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
