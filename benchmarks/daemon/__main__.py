"""Runs the daemon's benchmarks on real Kafka, prints them, and saves them as JSON."""

import json
import os
import tempfile
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click

from benchmarks.daemon import latency, throughput, workload
from benchmarks.daemon.stage import QUIX
from benchmarks.tables import cell, heading, print_ratios, row
from tests.cluster import Cluster, Kafka

PARTS = ("rates", "latency", "memory")
# The tests' broker is tuned to start quickly. Its slow code and long collections would set the tail of every latency.
STEADY_JAVA = ("-Xms2g", "-Xmx2g", "-Xmn1500m", "-XX:MaxTenuringThreshold=0", "-XX:+AlwaysPreTouch")


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option("--runs", default=5, help="Of each measurement.")
@click.option("--scale", default=1.0, help="A fraction of the full sizes, for a quick look.")
@click.option("--only", default="", metavar="REGEX", help="Measure the rates of these contenders alone.")
@click.option("--out", default="build/daemon.json", type=click.Path(path_type=Path))
def main(parts: tuple[str, ...], runs: int, scale: float, only: str, out: Path) -> None:
    """Needs TWEETCAT_DATA and the `benchmarks` extra. Starts a broker, unless TEST_KAFKA names one."""
    if not QUIX.exists():
        click.echo(f"Leaving out Quix Streams. To add it: pip install --target {QUIX} quixstreams", err=True)
    texts = workload.texts()
    messages = {"tweets": workload.small_tweets(texts[:: round(1 / scale)])}
    results: dict[str, Any] = {"runs": runs, "scale": scale}
    address = os.environ.get("TEST_KAFKA")
    broker = nullcontext(Kafka(address)) if address else Cluster(tuning=STEADY_JAVA)
    with broker as kafka, tempfile.TemporaryDirectory() as folder:
        models = Path(folder)
        for part in parts or PARTS:
            if part == "rates":
                workload.train_peers(models)
                messages["statuses"] = workload.statuses(texts[:: round(2 / scale)])
                messages["v2"] = workload.small_tweets(texts[:: round(1 / scale)], "author_id")
                results["mean_bytes"] = {kind: sum(map(len, each)) // len(each) for kind, each in messages.items()}
                results[part] = throughput.rates(kafka, models, messages, runs, only)
                _print_rates(results[part])
            elif part == "latency":
                results[part] = latency.latencies(kafka, models, messages["tweets"], runs, max(2, 5 * scale))
                _print_latency(results[part])
            else:
                results[part] = throughput.memory(kafka, models, messages["tweets"], int(10_000_000 * scale))
                print("\nPeak memory with a backlog of {backlog:,}: {peak_megabytes:.0f} MB".format(**results[part]))
            out.parent.mkdir(parents=True, exist_ok=True)
            out.write_text(json.dumps(results, indent=2) + "\n")


def _print_rates(rates: dict[str, Any]) -> None:
    rows = [(name, cell(rate["per_cpu_second"]), cell(rate["per_second"])) for name, rate in rates.items()]
    _print_table(("contender", "tweets per CPU-second", "tweets per second"), rows)
    print_ratios({name: rate["per_cpu_second"] for name, rate in rates.items()}, throughput.TARGETS)


def _print_latency(measured: dict[str, Any]) -> None:
    rows = [(name, *(cell(each, 1) for each in ranks.values())) for name, ranks in measured["milliseconds"].items()]
    _print_table((f"ms at {latency.RATE:,} a second", "p50", "p99", "p99.9"), rows)
    _print_table(("p99 within a round", "ms"), [(name, cell(each, 1)) for name, each in measured["added"].items()])
    shares = measured["share_within"].items()
    rows = [(bound, f"{share['exported']:.1%}", f"{share['outside']:.1%}") for bound, share in shares]
    _print_table(("records within", "exported histogram", "timed outside"), rows)


def _print_table(header: tuple[str, ...], rows: list[Any]) -> None:
    heading(*header)
    for cells in rows:
        row(*cells)


main()
