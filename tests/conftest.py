import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

pytest_plugins = ["tests.cluster.fixtures", "tests.tiny"]


def folder_from(variable, holds):
    if not os.environ.get(variable):
        pytest.skip(f"set {variable} to {holds}")
    return Path(os.environ[variable])


@pytest.fixture(scope="session")
def data():
    return folder_from("TWEETCAT_DATA", "the folder of corpora described in docs/models.md")


@pytest.fixture(scope="session")
def vectors():
    return folder_from("TWEETCAT_VECTORS", "the folder of spaCy's es_core_news_md")
