"""The options that the commands share."""

import functools
import os
from collections.abc import Callable
from itertools import combinations
from typing import Any

import click

from tweetcat.errors import TweetcatError
from tweetcatd.cli.settings import FILE, SecretFile, from_every_source, read_settings, setting, together
from tweetcatd.kafka.connection import CLIENTS, Connection
from tweetcatd.kafka.properties import for_role

input_topic = setting("--input-topic", default="tweets.raw", help="The topic of raw posts.")
output_topic = setting("--output-topic", default="tweets.labelled", help="The topic of labelled records.")
dead_letter_topic = setting("--dead-letter-topic", default="tweets.dead", help="The topic of unusable messages.")
group = setting("--group", default="tweetcat", help="The consumer group that the replicas share.")

_connection_options = together(
    setting("--bootstrap-servers", required=True, metavar="HOST:PORT", help="Brokers, separated by commas."),
    setting("--client", type=click.Choice(list(CLIENTS)), default="confluent", help="The Kafka library."),
    setting(
        "--security-protocol",
        type=click.Choice(["plaintext", "ssl", "sasl_plaintext", "sasl_ssl"], case_sensitive=False),
        help="By default sasl_ssl with a user name, ssl with a TLS file, and otherwise plaintext.",
    ),
    setting("--tls-ca-file", type=FILE, help="The authority that signed the brokers' certificates, as PEM."),
    setting("--tls-cert-file", type=FILE, help="This client's certificate, for mutual TLS."),
    setting("--tls-key-file", type=FILE, help="This client's private key."),
    setting("--tls-key-password-file", type=SecretFile(), help="The key's password. Or set TWEETCAT_TLS_KEY_PASSWORD."),
    setting(
        "--sasl-mechanism",
        type=click.Choice(["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"], case_sensitive=False),
        help="By default PLAIN.",
    ),
    setting("--sasl-username", help="The user to sign in as."),
    setting("--sasl-password-file", type=SecretFile(), help="The user's password. Or set TWEETCAT_SASL_PASSWORD."),
    setting(
        "-X",
        "--property",
        "properties",
        envvar="TWEETCAT_PROPERTIES",
        multiple=True,
        callback=lambda *given: dict(map(_property, from_every_source(*given))),
        metavar="NAME=VALUE",
        help="A Kafka client property. Prefix it with consumer. or producer. to reach only one.",
    ),
    setting("--config", type=FILE, is_eager=True, expose_value=False, callback=read_settings, help="A TOML file."),
    setting("--log-format", type=click.Choice(["auto", "text", "json"]), default="auto", help="auto: text on a tty."),
    setting("--log-level", type=click.Choice(["debug", "info", "warning", "error"], False), default="info"),
)


def connected(command: Callable[..., None]) -> Callable[..., None]:
    """Add the connection, file and logging options. The command gets them as one argument, `connection`."""

    @functools.wraps(command)
    def run(*, bootstrap_servers: str, client: str, log_format: str, log_level: str, **options: Any) -> None:
        from tweetcatd.logs import configure_logs

        properties = _security(options) | options.pop("properties")
        _refuse_nameless_password(properties)
        connection = Connection(bootstrap_servers, client, properties)
        configure_logs(log_format, log_level, connection.hide_secrets)
        try:
            command(connection=connection, **options)
        except TweetcatError as error:
            raise TweetcatError(connection.hide_secrets(str(error))) from None

    return _connection_options(run)


def refuse_same(topics: dict[str, str]) -> None:
    """A topic that is both read and written would feed on itself without end."""
    for (first, one), (second, other) in combinations(topics.items(), 2):
        if one == other:
            raise click.ClickException(f"{first} and {second} are both {one}. Give each a topic of its own.")


def _security(options: dict[str, Any]) -> dict[str, str]:
    """Take the security options out of `options`, as client properties."""
    tls = {
        "ssl.ca.location": options.pop("tls_ca_file"),
        "ssl.certificate.location": options.pop("tls_cert_file"),
        "ssl.key.location": options.pop("tls_key_file"),
        "ssl.key.password": _secret(options.pop("tls_key_password_file"), "TWEETCAT_TLS_KEY_PASSWORD"),
    }
    user, mechanism = options.pop("sasl_username"), options.pop("sasl_mechanism")
    password = _secret(options.pop("sasl_password_file"), "TWEETCAT_SASL_PASSWORD")
    if user and not password:
        raise click.ClickException("--sasl-username needs --sasl-password-file or TWEETCAT_SASL_PASSWORD.")
    # A password travels unencrypted only if the operator asks for that by name.
    implied = "sasl_ssl" if user or password or mechanism else "ssl" if any(tls.values()) else None
    properties = tls | {
        "security.protocol": options.pop("security_protocol") or implied,
        "sasl.mechanism": mechanism or (user and "PLAIN"),
        "sasl.username": user,
        "sasl.password": password,
    }
    return {name: str(value) for name, value in properties.items() if value}


def _refuse_nameless_password(properties: dict[str, str]) -> None:
    """librdkafka would fall back on Kerberos, and ask to be recompiled."""
    names = for_role(properties, None)
    sasl = {name for name in names if name.startswith("sasl.")}
    if sasl == {"sasl.password"} and names.get("security.protocol", "").startswith("sasl"):
        raise click.ClickException("A SASL password is set, but no user. Add --sasl-username.")


def _secret(from_file: str | None, variable: str) -> str:
    return (os.environ.get(variable, "") if from_file is None else from_file).rstrip("\r\n")


def _property(pair: str) -> tuple[str, str]:
    name, equals, value = pair.partition("=")
    if not equals:
        # The text is not repeated, as it may be part of a password.
        raise click.ClickException("Write each -X property as NAME=VALUE, such as -X compression.type=lz4.")
    return name.strip(), value.strip()
