"""`make chaos`"""

import random
import time

import click

from tests.chaos.faults import REPLICAS, plan
from tests.chaos.replica import Misbehaviour
from tests.chaos.run import run
from tests.chaos.system import System, daemon_options
from tests.chaos.workspace import three_bundles, workspace
from tests.cluster import Cluster


@click.command(context_settings={"show_default": True})
@click.option("--tweets", default=1_000_000)
@click.option("--faults", default=50, type=click.IntRange(1))
@click.option("--seed", default=1, help="Decides the tweets, and the order and victims of the faults.")
@click.option("--exactly-once", is_flag=True)
@click.option("--client", type=click.Choice(["confluent", "kafka-python"]), default="confluent")
@click.option("--group-protocol", type=click.Choice(["classic", "consumer"]), default="classic")
@click.option("--commit-early", is_flag=True, help="Run a broken daemon, to see the checker fail.")
def main(tweets, faults, seed, exactly_once, client, group_protocol, commit_early):
    """Send tweets through three replicas and three brokers under faults, then check the topics."""
    started = time.monotonic()

    def report(line):
        click.echo(f"{time.monotonic() - started:4.0f} s  {line}")

    options = daemon_options(exactly_once=exactly_once, client=client, group_protocol=group_protocol)
    module = "tests.chaos.early_commit" if commit_early else "tweetcatd"
    with workspace() as folder, Cluster(brokers=3) as cluster:
        *bundles, doomed = three_bundles(folder)
        with System(cluster, folder, bundles, doomed, options=options, module=module, seed=seed) as system:
            verdict = run(system, tweets, plan(random.Random(seed), faults), REPLICAS, seed=seed, report=report)
        report(f"{verdict.inputs:,} inputs: {listed(verdict.outcomes)}")
        report(f"labels checked, by model: {listed(verdict.models)}")
        report(f"{verdict.repeats:,} written again")
        for problem, sources in verdict.problems.items():
            report(f"{len(sources):,} {problem}, such as {', '.join(sources[:3])}")
        if verdict.problems:
            raise Misbehaviour("the checker found problems")
        report("passed")


def listed(counts):
    return ", ".join(f"{count:,} {name}" for name, count in counts.most_common())


main()
