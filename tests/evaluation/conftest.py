import csv

import pytest
from click.testing import CliRunner

from tweetcat.cli import main


@pytest.fixture
def run():
    def invoke(*arguments, exit_code=0):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == exit_code, result.output
        return result

    return invoke


@pytest.fixture
def save(tmp_path):
    def write(rows, name="labelled.csv", header=("text", "label")):
        with (tmp_path / name).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([header, *rows])
        return tmp_path / name

    return write
