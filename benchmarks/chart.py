"""Draws docs/speed.svg from the results that benchmarks.library and benchmarks.daemon left in build/."""

import json
import re
from pathlib import Path

import matplotlib.pyplot as plt

PEAK = 143_199  # Twitter's published record, in tweets in one second.


def draw(axes, title, rates):
    names = sorted(rates, key=lambda name: rates[name]["median"])
    median, low, high = ([rates[name][key] / 1000 for name in names] for key in ("median", "low", "high"))
    axes.barh(names, median, color=["#0072b2" if name.startswith("tweetcat") else "#aaaaaa" for name in names])
    axes.hlines(names, low, high, color="#222222")
    for name, rate, end in zip(names, median, high, strict=True):
        axes.annotate(f"{rate:,.0f}", (end, name), (4, 0), textcoords="offset points", va="center")
    axes.set_title(title, loc="left", fontweight="bold")
    axes.spines[["top", "right"]].set_visible(False)
    axes.margins(x=0.1)


def main():
    predict = json.loads(Path("build/library.json").read_bytes())["predict"]
    daemon = json.loads(Path("build/daemon.json").read_bytes())["rates"]
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "speed", "font.family": "sans-serif"})
    figure, (upper, lower) = plt.subplots(2, figsize=(8, 5), height_ratios=(7, 3), layout="constrained")
    tweets = {name: rate["per_cpu_second"] for name, rate in daemon.items() if not re.search("KB|two|v2", name)}
    draw(upper, "Kafka to Kafka, 300-byte tweets", tweets)
    upper.axvline(PEAK / 1000, color="#d55e00", linestyle="--")
    upper.annotate("Twitter's record second ", (PEAK / 1000, 0), ha="right", va="center", color="#d55e00")
    draw(lower, "predict, batches of 1,000", {name: rate for name, rate in predict.items() if "," not in name})
    lower.set_xlabel("thousand tweets per CPU-second: median and range")
    figure.savefig("docs/speed.svg", metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main()
