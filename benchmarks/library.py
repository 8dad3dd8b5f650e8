"""The library and the `tweetcat` command beside their peers: `predict`, `classify` and the other commands."""

import csv
import gzip
import json
import random
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from itertools import cycle, islice
from pathlib import Path

import click
import openpyxl

import tweetcat
from benchmarks.daemon.workload import small_tweets
from benchmarks.peers import FastText, TfidfSvm, normalise
from benchmarks.tables import cell, heading, print_ratios, row, spread
from shipping import data

TWEETCAT = str(Path(sys.executable).with_name("tweetcat"))
FASTTEXT_IN_PYTHON = """
import sys, fasttext, itertools
model = fasttext.load_model(sys.argv[1])
with open(sys.argv[2]) as file:
    while lines := [line[:-1] for line in itertools.islice(file, 1000)]:
        labels, scores = model.predict(lines)
        sys.stdout.writelines([f"{label[0]} {score[0]:.5f}\\n" for label, score in zip(labels, scores)])
"""
TARGETS = [
    ("tweetcat", "fastText", 10),
    ("tweetcat", "scikit-learn", 120),
    ("tweetcat, one text", "fastText, one text", 1),
    ("tweetcat classify, plain lines", "fasttext predict-prob", 2),
    ("tweetcat classify, plain lines", "fastText from Python", 2),
]
Trials = dict[str, Callable[[], float]]


def cpu_seconds(*command: object) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def seconds(*command: object) -> float:
    started = time.perf_counter()
    cpu_seconds(*command)
    return time.perf_counter() - started


def predict_rate(predict: Callable[[list[str]], object], texts: list[str], size: int) -> float:
    """On new string objects, as a stream brings them: Python caches a string's UTF-8 form, which fastText reads."""
    texts = json.loads(json.dumps(texts))
    batches = [texts[start : start + size] for start in range(0, len(texts), size)]
    started = time.process_time()
    for batch in batches:
        predict(batch)
    return len(texts) / (time.process_time() - started)


def predicting(texts: list[str], fasttext: FastText) -> Trials:
    corpus, model = data.coset(), tweetcat.load()
    svm = TfidfSvm(corpus.texts, corpus.labels, corpus.truth, characters=True)
    # The table took part of its vocabulary from the unlabelled tweets, which spares it n-gram lookups on them.
    # With their vowels rotated, the same tweets have hardly a known word: the worst case.
    unknown = [text.translate(str.maketrans("aeiou", "eioua")) for text in texts[:30_000]]
    return {
        "tweetcat": partial(predict_rate, model.predict, texts, 1000),
        "fastText": partial(predict_rate, fasttext.predict, texts, 1000),
        "scikit-learn": partial(predict_rate, svm.predict, texts[:10_000], 1000),
        "tweetcat, garbled words": partial(predict_rate, model.predict, unknown, 1000),
        "fastText, garbled words": partial(predict_rate, fasttext.predict, unknown, 1000),
        "tweetcat, one text": partial(predict_rate, model.predict, texts[:30_000], 1),
        "fastText, one text": partial(predict_rate, fasttext.predict, texts[:30_000], 1),
    }


def classifying(folder: Path, texts: list[str], fasttext: FastText, count: int) -> Trials:
    """A file longer than the corpus goes round it again. No contender remembers texts."""
    lines = [" ".join(text.split()) for text in islice(cycle(texts), count)]
    fasttext.model.save_model(str(model := folder / "fasttext.bin"))
    (cleaned := folder / "cleaned.txt").write_text("".join(f"{normalise(line)}\n" for line in lines))
    (folder / "posts.txt").write_text("\n".join(lines))
    messages = small_tweets(lines[: count // 4])
    (folder / "posts.jsonl").write_bytes(b"\n".join(messages))
    (folder / "posts.jsonl.gz").write_bytes(gzip.compress(b"\n".join(messages), 1))
    (folder / "posts.json").write_bytes(b"[" + b",".join(messages) + b"]")
    rows = [("id", "text"), *enumerate(lines[: count // 4], 1)]
    with (folder / "posts.csv").open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    sheet = (book := openpyxl.Workbook(write_only=True)).create_sheet()
    for number, text in rows[: count // 10 + 1]:
        sheet.append([number, "".join(filter(str.isprintable, text)).lstrip("=")])
    book.save(folder / "posts.xlsx")

    def rate(posts: int, *command: object) -> Callable[[], float]:
        return lambda: posts / cpu_seconds(*command)

    trials = {
        "tweetcat classify, plain lines": rate(count, TWEETCAT, "classify", folder / "posts.txt"),
        "fastText from Python": rate(count, sys.executable, "-c", FASTTEXT_IN_PYTHON, model, cleaned),
    }
    if shutil.which("fasttext"):
        trials["fasttext predict-prob"] = rate(count, "fasttext", "predict-prob", model, cleaned)
    for form, part in {"jsonl": 4, "jsonl.gz": 4, "json": 4, "csv": 4, "xlsx": 10}.items():
        trials[f"classify {form}, {count // part:,}"] = rate(
            count // part, TWEETCAT, "classify", folder / f"posts.{form}"
        )
    as_csv = rate(count // 4, TWEETCAT, "classify", folder / "posts.jsonl", "--format", "csv")
    return trials | {f"classify --format csv, {count // 4:,}": as_csv}


def waiting(folder: Path, texts: list[str]) -> Trials:
    (one := folder / "one.txt").write_text(texts[0].replace("\n", " "))
    (posts := folder / "all.jsonl").write_bytes(b"\n".join(small_tweets(texts)))
    tass = data.folder() / "tass/general-tweets-train-tagged.xml"
    train = ("train", data.folder() / "coset/coset-train.csv", "--vectors", data.folder("TWEETCAT_VECTORS"))
    return {
        "tweetcat --help": partial(seconds, TWEETCAT, "--help"),
        "tweetcatd --help": partial(seconds, f"{TWEETCAT}d", "--help"),
        "first label": partial(seconds, TWEETCAT, "classify", one),
        "evaluate, 7,219 rows": partial(seconds, TWEETCAT, "evaluate", tass, "--bundle", "topics"),
        f"shares, {len(texts):,} posts": partial(seconds, TWEETCAT, "shares", posts),
        f"sample, {len(texts):,} posts": partial(seconds, TWEETCAT, "sample", posts),
        "train, 2,242 rows": partial(seconds, TWEETCAT, *train, "--out", folder / "bundle"),
    }


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(["predict", "classify", "commands"]))
@click.option("--runs", default=5)
@click.option("--lines", default=1_000_000, help="In the longest file.")
@click.option("--out", default="build/library.json", type=click.Path(path_type=Path))
def main(parts: tuple[str, ...], runs: int, lines: int, out: Path) -> None:
    """Needs TWEETCAT_DATA, TWEETCAT_VECTORS and the `benchmarks` extra."""
    texts, corpus = list(data.unlabelled().values()), data.coset()
    random.Random(0).shuffle(texts)
    fasttext, results = FastText(corpus.texts, corpus.labels, corpus.truth), {}
    with tempfile.TemporaryDirectory() as folder:
        tables = {
            "predict": ("tweets per CPU-second", 0, partial(predicting, texts, fasttext)),
            "classify": ("tweets per CPU-second", 0, partial(classifying, Path(folder), texts, fasttext, lines)),
            "commands": ("seconds", 2, partial(waiting, Path(folder), texts)),
        }
        for part in parts or tables:
            unit, digits, prepare = tables[part]
            trials = prepare()
            # The contenders take turns, so that a slow minute of the machine falls on all alike.
            rounds = [[trial() for trial in trials.values()] for _ in range(runs)]
            results[part] = dict(zip(trials, map(spread, zip(*rounds, strict=True)), strict=True))
            heading(part, unit)
            for name, measured in results[part].items():
                row(name, cell(measured, digits))
            print_ratios(results[part], TARGETS)
    out.parent.mkdir(parents=True, exist_ok=True)
    out.write_text(json.dumps(results, indent=2) + "\n")


if __name__ == "__main__":
    main()
