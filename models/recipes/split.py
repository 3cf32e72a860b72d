"""Writes the corpora that recipes make of public ones: their held-out parts, and their texts with our labels.

usage: python3 split.py CORPORA
"""

import gzip
import json
import random
import sys
from collections import Counter
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

Json = dict[str, Any]
HERE = Path(__file__).parent
OUTPUT = HERE / "splits"

# How QA-SRL's tokens spell quotes and brackets.
MARKS = {"``": '"', "''": '"', "-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]"}


def read(path: Path) -> str:
    data = path.read_bytes()
    return (gzip.decompress(data) if path.suffix == ".gz" else data).decode()


def read_lines(path: Path) -> list[Json]:
    return [json.loads(line) for line in read(path).split("\n") if line]


def write_lines(name: str, records: Iterable[Json]) -> None:
    lines = (json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    (OUTPUT / name).write_text("".join(lines), encoding="utf-8")


def write_squad(name: str, paragraphs: list[Json]) -> None:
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


def rams_type(record: Json) -> str:
    return str(record["evt_triggers"][0][2][0][0])


def split_rams(corpora: Path) -> None:
    """Holds out ten types, drawn from those with at least eight dev events, and five train events of each.

    Their siblings, such as `contact.discussion.*`, have the same roles, and so are not trained on either.
    """
    train, dev = (read_lines(corpora / "rams" / name) for name in ("train.jsonlines.gz", "dev.jsonlines"))
    in_train, in_dev = Counter(map(rams_type, train)), Counter(map(rams_type, dev))
    common = sorted(name for name, count in in_dev.items() if count >= 8 and in_train[name] >= 5)
    unseen = random.Random(1).sample(common, 10)
    families = tuple(name.rpartition(".")[0] + "." for name in unseen)
    write_lines("rams-seen-train.jsonl", (it for it in train if not rams_type(it).startswith(families)))
    write_lines("rams-seen-dev.jsonl", (it for it in dev if not rams_type(it).startswith(families)))
    write_lines("rams-unseen-dev.jsonl", (it for it in dev if rams_type(it) in unseen))
    fives = ([it for it in train if rams_type(it) == name][:5] for name in unseen)
    write_lines("rams-unseen-50.jsonl", (it for five in fives for it in five))


@cache
def texts_of(corpus: Path) -> dict[str, str]:
    """By id. A tokenised text is its tokens joined by spaces, and a plain file's id is empty."""
    if corpus.suffix == ".txt":
        return {"": read(corpus)}
    texts = {}
    for record in read_lines(corpus):
        if "doc_key" in record:
            texts[record["doc_key"]] = " ".join(token for tokens in record["sentences"] for token in tokens)
        elif "doc_id" in record:
            texts[record["doc_id"]] = " ".join(record["tokens"])
        elif "sentenceId" in record:
            texts[record["sentenceId"]] = " ".join(MARKS.get(token, token) for token in record["sentenceTokens"])
        else:
            texts[record["id"]] = record["text"]
    return texts


def event(event_type: str, modality: str, start: int, end: int, *arguments: tuple[str, int, int]) -> Json:
    spans = [{"role": role, "start": first, "end": last} for role, first, last in arguments]
    return {"type": event_type, "modality": modality, "trigger": {"start": start, "end": end}, "arguments": spans}


def with_text(labels: Json, corpora: Path) -> Json:
    corpus, _, name = labels["id"].partition("#")
    text = texts_of(corpora / corpus)[name][: labels["length"]]
    return {"id": labels["id"], "text": text, "events": [event(*it) for it in labels["events"]]}


def main(corpora: Path) -> None:
    OUTPUT.mkdir(exist_ok=True)
    split_mlqa(corpora)
    split_rams(corpora)
    for path in HERE.glob("data/standoff-*.jsonl"):
        write_lines(path.name.replace("standoff", "news"), (with_text(it, corpora) for it in read_lines(path)))
    sentences = [it for part in "ab" for it in read_lines(corpora / f"qasrl/bank-{part}.jsonl.gz")]
    write_squad("qasrl.json", [qasrl_paragraph(it) for it in sentences])
    write_squad("indic.json", [indic_paragraph(it) for it in read_lines(HERE / "data/questions-indic.jsonl")])


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
