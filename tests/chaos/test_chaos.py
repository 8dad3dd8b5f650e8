import random

import pytest

from tests.chaos.faults import FAULTS, REPLICAS, kill_replica, plan
from tests.chaos.run import run
from tests.chaos.system import System, daemon_options
from tests.cluster.fixtures import cluster_or_skip
from tweetcat.bundles.storage import locate


@pytest.mark.timeout(600)
def test_every_kind_of_fault_loses_and_doubles_nothing(tmp_path, tiny, other_tiny):
    options = daemon_options(exactly_once=True)
    with (
        cluster_or_skip(brokers=3) as cluster,
        System(cluster, tmp_path, [tiny, locate("election")], other_tiny, options=options) as system,
    ):
        verdict = run(system, 30_000, plan(random.Random(1), len(FAULTS)), REPLICAS)

    assert not verdict.problems
    assert set(verdict.outcomes) == {"labelled", "unlabelled", "deleted", "skipped", "dead_letter"}
    assert len(verdict.models) == 2


def test_a_daemon_that_commits_before_delivery_is_caught(kafka, tmp_path, tiny):
    with System(kafka, tmp_path, [tiny], options=daemon_options(), module="tests.chaos.early_commit") as system:
        verdict = run(system, 5_000, [kill_replica] * 3, replicas=1)

    assert set(verdict.problems) == {"lost"}
