"""Writes the parts of MLQA that multilingual.toml trains on and holds out.

usage: python3 split.py CORPORA
"""

import gzip
import json
import sys
from pathlib import Path
from typing import Any

Json = dict[str, Any]
OUTPUT = Path(__file__).parent / "splits"


def read(path: Path) -> str:
    data = path.read_bytes()
    return (gzip.decompress(data) if path.suffix == ".gz" else data).decode()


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
    write_squad("mlqa-hi-dev.json", held)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    OUTPUT.mkdir(exist_ok=True)
    split_mlqa(Path(sys.argv[1]))
