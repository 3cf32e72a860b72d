"""Prints daemon/incidents/src/report/frequent.txt: how rare the stems of common words are in news."""

import argparse
import gzip
import json
import math
import re
import textwrap
from collections import Counter
from pathlib import Path
from typing import Any

FIRST_WORDS = 350
RAREST = 8
# What each corpus adds to the share of reports that have a stem. Two of them have texts far shorter than a report.
SHARES = {"ednil": 0.5, "rams": 0.7, "maven": 1.5}


def stem(word: str) -> str:
    word = word.lower()
    return (word.removesuffix("s") if len(word) > 4 else word)[:7]


def words(record: Any) -> list[str]:
    tokens = record.get("tokens") or [token for sentence in record["sentences"] for token in sentence]
    text = " ".join(token for token in tokens if not token.startswith("http"))
    return [it for it in re.findall(r"[^\W_]+(?:[.,]\d+)*", text)[:FIRST_WORDS] if it.isascii() and len(it) > 1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with ednil, rams and maven")
    data = parser.parse_args().data
    shares: dict[str, float] = {}
    for corpus, weight in SHARES.items():
        with gzip.open(next((data / corpus).glob("train.json*.gz"))) as file:
            texts = [words(json.loads(line)) for line in file]
        counts = Counter(it for text in texts for it in set(map(stem, text)))
        lower = Counter(it for text in texts for it in {stem(word) for word in text if not word[0].isupper()})
        for it, count in counts.items():
            # Linking is measured on EDNIL, so its names and rare words stay unknown.
            if corpus != "ednil" or lower[it] >= 6:
                shares[it] = shares.get(it, 0) + weight * count / len(texts)
    for rarity in range(1, RAREST):
        stems = sorted(it for it, share in shares.items() if max(1, round(-math.log2(share))) == rarity)
        print(textwrap.fill(" ".join(stems), 120, initial_indent=f"{rarity} ", subsequent_indent=f"{rarity} "))


if __name__ == "__main__":
    main()
