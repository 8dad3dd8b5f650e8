import pytest
import yaml

from tests.deploy.checkers import DEPLOY, ROOT, checked, compose_services


@pytest.fixture(scope="module")
def rendered(tmp_path_factory):
    file = tmp_path_factory.mktemp("kubernetes") / "all.yaml"
    checked("kustomize", "build", DEPLOY / "kubernetes", "--output", file)
    return file


@pytest.fixture(scope="module")
def objects(rendered):
    return {item["kind"]: item for item in yaml.safe_load_all(rendered.read_text())}


def test_hadolint_accepts_the_dockerfile():
    checked("hadolint", ROOT / "Dockerfile")


def test_compose_publishes_ports_on_loopback_only():
    ports = [port for service in compose_services().values() for port in service.get("ports", [])]
    assert {port["host_ip"] for port in ports} == {"127.0.0.1"}


def test_every_file_that_compose_mounts_exists():
    mounts = [mount for service in compose_services().values() for mount in service.get("volumes", [])]
    files = [ROOT / mount["source"] for mount in mounts if mount["type"] == "bind"]
    assert files and [file for file in files if not file.exists()] == []


def test_the_manifests_fit_kubernetes_schemas(rendered):
    assert "passed for resource deployment/tweetcat" in checked("kubernetes-validate", "--strict", rendered)


def test_the_autoscaler_watches_the_daemons_group(objects):
    settings, (trigger,) = objects["ConfigMap"]["data"], objects["ScaledObject"]["spec"]["triggers"]
    assert trigger["metadata"]["bootstrapServers"] == settings["TWEETCAT_BOOTSTRAP_SERVERS"]
    assert trigger["metadata"]["topic"] == settings["TWEETCAT_INPUT_TOPIC"]
    assert trigger["metadata"]["consumerGroup"] == settings["TWEETCAT_GROUP"]
    assert objects["ScaledObject"]["spec"]["scaleTargetRef"]["name"] == objects["Deployment"]["metadata"]["name"]


@pytest.mark.parametrize("kind", ["PodDisruptionBudget", "PodMonitor"])
def test_selectors_match_the_daemons_pods_and_not_the_publisher(objects, kind):
    wanted = objects[kind]["spec"]["selector"]["matchLabels"].items()
    assert wanted <= objects["Deployment"]["spec"]["template"]["metadata"]["labels"].items()
    assert not wanted <= objects["StatefulSet"]["spec"]["template"]["metadata"]["labels"].items()
