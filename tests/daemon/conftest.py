from contextlib import ExitStack

import pytest

from tests.daemon.running import Running
from tweetcatd.kafka.connection import CLIENTS


@pytest.fixture(params=CLIENTS)
def library(request):
    return request.param


@pytest.fixture
def start(any_kafka, topics, tiny, tmp_path_factory):
    """Starts a daemon on the test's topics and the tiny bundle, unless its options say otherwise."""
    with ExitStack() as stack:

        def start(*options, kafka=any_kafka, topics=topics, ready=True, **environment):
            model = [] if {"--models", "--bundle"} & {*options} else ["--bundle", tiny]
            arguments = ["--bootstrap-servers", kafka.bootstrap, *topics.options, *model, *options]
            daemon = stack.enter_context(Running(arguments, tmp_path_factory.mktemp("daemon") / "log", environment))
            if ready:
                daemon.wait(daemon.ready)
            return daemon

        yield start
