"""Times the question-answering paper's model in PyTorch at its best: loaded, warm, and in batches sorted by length.

usage: python3 baseline.py answer|train ITEMS.json
"""

import json
import os
import sys
import time
from collections.abc import Callable
from itertools import product
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModelForQuestionAnswering, AutoTokenizer

MODEL, TOKENIZER = "deepset/roberta-base-squad2", "FacebookAI/roberta-base"
RANK = 32
Pairs = list[tuple[str, str]]
Step = Callable[[Any], None]

tokenizer = AutoTokenizer.from_pretrained(TOKENIZER)


def load(kind: Any, attention: str = "sdpa") -> Any:
    return AutoModelForQuestionAnswering.from_pretrained(MODEL, dtype=kind, attn_implementation=attention)


def answering(kind: Any) -> Step:
    model = load(kind).eval()

    def step(batch: Any) -> None:
        with torch.inference_mode():
            output = model(**batch)
            output.start_logits.argmax(1), output.end_logits.argmax(1)

    return step


def adapt(linear: Any) -> list[Any]:
    """Adds LoRA to a layer, and gives its weights."""
    down = torch.nn.Linear(linear.in_features, RANK, bias=False)
    up = torch.nn.Linear(RANK, linear.out_features, bias=False)
    torch.nn.init.zeros_(up.weight)
    linear.register_forward_hook(lambda _, inputs, output: output + up(down(inputs[0])))
    return [down.weight, up.weight]


def training(kind: Any, attention: str) -> Step:
    """With no dropout, as in training.rs."""
    model = load(torch.float32, attention).eval().requires_grad_(False)
    linears = [it for it in model.roberta.encoder.modules() if isinstance(it, torch.nn.Linear)]
    weights = [weight for linear in linears for weight in adapt(linear.to(kind))]
    optimiser = torch.optim.Adam([*weights, *model.qa_outputs.requires_grad_().parameters()], 5e-4, fused=True)

    def step(batch: Any) -> None:
        answers = torch.ones(len(batch["input_ids"]), dtype=torch.long)
        with torch.autocast("cpu", torch.bfloat16, enabled=kind == torch.bfloat16):
            loss = model(**batch, start_positions=answers, end_positions=answers).loss
        loss.backward()
        optimiser.step()
        optimiser.zero_grad()

    return step


def run(step: Step, pairs: Pairs, size: int) -> tuple[float, int]:
    """Seconds, and tokens without padding."""
    started = time.perf_counter()
    encoded = tokenizer(*map(list, zip(*pairs, strict=True)), truncation="only_second")
    rows = sorted(encoded["input_ids"], key=len)
    for first in range(0, len(rows), size):
        step(tokenizer.pad({"input_ids": rows[first : first + size]}, return_tensors="pt"))
    return time.perf_counter() - started, sum(map(len, rows))


def at_best(steps: dict[str, Step], sizes: list[int], jobs: dict[str, Pairs]) -> list[dict[str, Any]]:
    """Times each job with the step and batch size that are fastest on a sample of like lengths."""
    pairs = sorted(next(iter(jobs.values())), key=lambda pair: len(pair[1]))
    sample = pairs[len(pairs) // 2 :][: max(sizes)]
    for step in steps.values():
        run(step, sample[:2], 2)
    way, size = min(product(steps, sizes), key=lambda choice: run(steps[choice[0]], sample, choice[1]))
    timings = {name: run(steps[way], pairs, size) for name, pairs in jobs.items()}
    return [
        {"name": f"{name} ({way}, batches of {size})", "seconds": seconds, "tokens": tokens}
        for name, (seconds, tokens) in timings.items()
    ]


def main(job: str, items: list[dict[str, Any]]) -> None:
    torch.set_num_threads(len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count())
    kinds = {"f32": torch.float32}
    # Without these instructions, bf16 is emulated and several times slower.
    if torch.cpu._is_avx512_bf16_supported():
        kinds["bf16"] = torch.bfloat16
    by_role = [(question, it["passage"]) for it in items for question in it["questions"]]
    if job == "answer":
        by_event = [(it["questions"][0], it["passage"]) for it in items]
        steps = {name: answering(kind) for name, kind in kinds.items()}
        timings = at_best(steps, [4, 8, 16], {"one pass an event": by_event, "one pass a role": by_role})
    else:
        ways = product(kinds.items(), ["sdpa", "eager"])
        steps = {f"{name}, {attention}": training(kind, attention) for (name, kind), attention in ways}
        timings = at_best(steps, [8, 16], {"LoRA": by_role})
    json.dump(timings, sys.stdout)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(sys.argv[1], json.loads(Path(sys.argv[2]).read_text(encoding="utf-8")))
