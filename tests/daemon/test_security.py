"""TLS, SASL and ACLs, on a real broker that demands them."""

import pytest
from confluent_kafka.admin import AclBindingFilter

from tests.cluster import Topics
from tests.cluster.kafka import finish
from tests.daemon.running import command, records, tweets, until


@pytest.fixture
def topics(secure_kafka):
    topics = Topics.unique()
    secure_kafka.create_topics(*topics.names, partitions=1)
    return topics


@pytest.fixture
def sign_in(secure_kafka, tmp_path):
    """The options that reach a listener as the user who may do anything."""
    security = secure_kafka.security
    (password := tmp_path / "password").write_text(security.password + "\r\n")
    (key_password := tmp_path / "key-password").write_text(security.key_password)
    trust = ["--tls-ca-file", security.ca]
    key = ["--tls-key-file", security.encrypted_key, "--tls-key-password-file", key_password]
    user = ["--sasl-username", security.user, "--sasl-password-file", password]
    options = {
        "tls": trust,
        "mtls": [*trust, "--tls-cert-file", security.certificate, *key],
        "sasl_plaintext": [*user, "--security-protocol", "sasl_plaintext"],
        "sasl_tls": [*trust, *user],
    }
    return lambda listener: ["--bootstrap-servers", secure_kafka.listeners[listener], *options[listener]]


@pytest.mark.parametrize(
    ("listener", "mechanism"),
    [("tls", None), ("mtls", None), ("sasl_plaintext", "PLAIN"), ("sasl_tls", "SCRAM-SHA-256")],
)
def test_each_way_of_signing_in_can_write(secure_kafka, topics, sign_in, library, listener, mechanism, tmp_path):
    (tmp_path / "posts.jsonl").write_text("\n".join(tweets(3)))
    options = [*sign_in(listener), "--client", library, *(["--sasl-mechanism", mechanism] if mechanism else [])]
    result = command("replay", tmp_path / "posts.jsonl", "--input-topic", topics.input, *options)
    assert result.exit_code == 0, result.output
    assert len(secure_kafka.read(topics.input, 3)) == 3


def test_the_daemon_runs_transactions_over_scram_and_shows_no_secret(secure_kafka, topics, start, sign_in, library):
    secure_kafka.produce(topics.input, tweets(3))
    options = [*sign_in("sasl_tls"), "--sasl-mechanism", "SCRAM-SHA-512", "--exactly-once", "--log-level", "debug"]
    daemon = start(*options, "--client", library, kafka=secure_kafka)
    assert [record["id"] for record in records(secure_kafka.read(topics.output, 3))] == ["0", "1", "2"]
    assert secure_kafka.security.password not in daemon.log + daemon.get("/metrics")[1]


def test_librdkafkas_debug_lines_are_logged_without_the_password(secure_kafka, topics, sign_in, tiny):
    options = [*sign_in("sasl_tls"), *topics.options, "--bundle", tiny, "-X", "debug=all", "--log-level", "debug"]
    result = command("check", *options)
    assert result.exit_code == 0 and result.stderr.count("Broker changed state") > 1
    assert secure_kafka.security.password not in result.output


def test_a_wrong_password_is_one_line_without_the_password(secure_kafka, topics, sign_in, library, tmp_path):
    (tmp_path / "password").write_text("not-the-Password")
    result = command("check", *sign_in("sasl_tls"), *topics.options, "--client", library)
    (line,) = result.stderr.splitlines()
    assert result.exit_code == 1 and "uthentication" in line and "not-the-Password" not in result.output


def test_check_names_each_missing_permission_until_all_are_granted(secure_kafka, topics, sign_in, library, tiny):
    user = secure_kafka.security.limited_users.pop()
    options = [*sign_in("sasl_tls"), "--sasl-username", user, *topics.options, "--client", library, "--bundle", tiny]
    grants = [
        ("topic", topics.input, "read"),
        ("topic", topics.output, "write"),
        ("topic", topics.dead, "write"),
        ("group", topics.group, "read"),
    ]
    secure_kafka.allow(user, "topic", topics.output, "describe")
    for resource, name, operation in grants:
        until(lambda name=name: name in command("check", *options).stderr)
        secure_kafka.allow(user, resource, name, operation)
    until(lambda: command("check", *options).exit_code == 0)
    assert "transaction" in command("check", *options, "--exactly-once").stderr


def test_redrive_sends_nothing_if_it_may_not_keep_its_place(secure_kafka, topics, sign_in):
    user = secure_kafka.security.limited_users.pop()
    secure_kafka.allow(user, "group", f"{topics.group}.redrive", "describe")
    secure_kafka.allow(user, "topic", topics.dead, "read")
    secure_kafka.allow(user, "topic", topics.input, "write")
    secure_kafka.produce(topics.dead, tweets(2))
    names = ["--input-topic", topics.input, "--dead-letter-topic", topics.dead, "--group", topics.group]
    options = [*sign_in("sasl_plaintext"), "--sasl-username", user, *names]
    until(lambda: f"READ on the group {topics.group}.redrive" in command("redrive", *options).stderr)
    assert secure_kafka.read(topics.input) == []


def test_a_permission_withdrawn_in_mid_run_holds_the_input(secure_kafka, topics, start, sign_in, library):
    user = secure_kafka.security.limited_users.pop()
    secure_kafka.allow(user, "group", topics.group, "read")
    for topic in topics.names:
        secure_kafka.allow(user, "topic", topic, "read", "write")
    options = [*sign_in("sasl_plaintext"), "--sasl-username", user, "--client", library]
    until(lambda: command("check", *options, *topics.options).exit_code == 0)
    daemon = start(*options, kafka=secure_kafka)

    admin = secure_kafka.admin()
    finish(admin.delete_acls([AclBindingFilter("topic", topics.output, "any", None, None, "any", "any")]))
    until(lambda: command("check", *options, *topics.options).exit_code == 1)
    secure_kafka.produce(topics.input, tweets(5))
    daemon.wait(lambda: f"may not write the topic {topics.output}" in daemon.log)
    assert secure_kafka.committed(topics.group, topics.input) == {}

    secure_kafka.allow(user, "topic", topics.output, "write")
    assert len(secure_kafka.read(topics.output, 5, timeout=120)) == 5 and secure_kafka.read(topics.dead) == []
