import json
import re
import subprocess
from contextlib import suppress
from urllib.parse import urlencode

import pytest
import yaml

from tests.chaos.replica import Misbehaviour, fetch, wait_for
from tests.chaos.system import System
from tests.cluster import free_port
from tests.deploy.checkers import DEPLOY, ROOT, checked, program
from tweetcat.bundles.publishing import publish

PROMETHEUS = DEPLOY / "prometheus"
RULES = [rule for group in yaml.safe_load((PROMETHEUS / "rules.yml").read_text())["groups"] for rule in group["rules"]]
DASHBOARD = json.loads((DEPLOY / "grafana/dashboard.json").read_text())


def test_promtool_accepts_the_configuration_and_passes_the_rules_tests():
    checked("promtool", "check", "config", PROMETHEUS / "prometheus.yml")
    checked("promtool", "test", "rules", PROMETHEUS / "rules_test.yml")


@pytest.mark.parametrize("rule", [rule for rule in RULES if "alert" in rule], ids=lambda rule: rule["alert"])
def test_each_alert_has_a_unit_test_and_a_runbook_entry(rule):
    assert f'alertname="{rule["alert"]}"' in (PROMETHEUS / "rules_test.yml").read_text()
    page, anchor = rule["annotations"]["runbook"].split("#")
    assert anchor == rule["alert"].lower()
    assert f"### {rule['alert']}\n" in (ROOT / page).read_text()


@pytest.fixture(scope="module")
def system(kafka, tmp_path_factory, tiny, other_tiny):
    with System(kafka, tmp_path_factory.mktemp("daemon"), [tiny]) as system:
        publish(other_tiny, system.models, shadow=True)
        system.add_replica()
        yield system


@pytest.fixture(scope="module")
def query(system, tmp_path_factory):
    """Asks a real Prometheus, which has the shipped rules and scrapes the daemon, for an expression's values."""
    folder, address = tmp_path_factory.mktemp("prometheus"), f"127.0.0.1:{free_port()}"
    settings = {
        "global": {"scrape_interval": "1s", "evaluation_interval": "1s"},
        "rule_files": [str(PROMETHEUS / "rules.yml")],
        "scrape_configs": [{"job_name": "tweetcat", "static_configs": [{"targets": [system.replicas[0].address]}]}],
    }
    (folder / "settings.yml").write_text(yaml.safe_dump(settings))
    options = ["--config.file=settings.yml", "--storage.tsdb.path=data", f"--web.listen-address={address}"]

    def ask(expression):
        try:
            answer = json.loads(fetch(f"http://{address}/api/v1/query?{urlencode({'query': expression})}"))
        except OSError:
            return []
        return [series["value"][1] for series in answer["data"]["result"] if series["value"][1] != "NaN"]

    with subprocess.Popen([program("prometheus"), *options], cwd=folder) as server:
        yield ask
        server.kill()


def unanswered(expressions, system, query):
    """Those that still give no number after the daemon has had traffic for long enough."""
    pending = set(expressions)

    def all_answered():
        system.stream.send_posts(200)
        pending.difference_update([expression for expression in pending if query(expression)])
        return not pending

    with suppress(Misbehaviour):
        wait_for("answers", all_answered, timeout=90)
    return pending


def test_every_dashboard_query_gives_numbers(system, query):
    queries = [target["expr"] for panel in DASHBOARD["panels"] for target in panel.get("targets", [])]
    filled = [text.replace("$job", "tweetcat").replace("$__rate_interval", "1m") for text in queries]
    variables = re.findall(r"label_values\((\w+), (\w+)\)", json.dumps(DASHBOARD["templating"]))
    filled += [f'{metric}{{{label}!=""}}' for metric, label in variables]
    assert unanswered(filled, system, query) == set()


def test_every_metric_that_a_rule_reads_is_exported(system, query):
    metrics = re.findall(r"[\w:]*tweetcat_[\w:]+", " ".join(rule["expr"] for rule in RULES))
    assert unanswered(metrics, system, query) == set()
