"""Throwaway certificates and users for a broker with TLS, SASL and ACLs."""

import subprocess

PASSWORD = "pelican-Orchard-4217"
KEY_PASSWORD = "walnut-Harbour-9035"
USER = "tweetcat"
LIMITED_USERS = tuple(f"limited{number}" for number in range(16))
PROTOCOLS = {"tls": "SSL", "mtls": "SSL", "sasl_plaintext": "SASL_PLAINTEXT", "sasl_tls": "SASL_SSL"}


class Security:
    """`user` may do anything. Each of `limited_users` may do nothing until `Kafka.allow` says so."""

    user = USER
    password = PASSWORD
    key_password = KEY_PASSWORD

    def __init__(self, folder):
        self.limited_users = list(LIMITED_USERS)
        self._folder = folder
        self.ca = self._certify("ca")
        self.other_ca = self._certify("other-ca")
        leaf = ["-CA", self.ca, "-CAkey", "ca.key", "-addext", "basicConstraints=CA:FALSE"]
        self.certificate = self._certify("client", *leaf)
        self.key = folder / "client.key"
        self.encrypted_key = folder / "client-encrypted.key"
        self._openssl(
            "pkey", "-in", self.key, "-aes256", "-passout", f"pass:{KEY_PASSWORD}", "-out", self.encrypted_key
        )
        broker = self._certify("broker", *leaf, "-addext", "subjectAltName=IP:127.0.0.1,DNS:localhost")
        self._keystore = folder / "keystore.pem"
        self._keystore.write_text((folder / "broker.key").read_text() + broker.read_text())

    def broker_settings(self):
        users = " ".join(f'user_{user}="{PASSWORD}"' for user in (USER, *LIMITED_USERS))
        scram = "org.apache.kafka.common.security.scram.ScramLoginModule required;"
        logins = {
            "plain": f"org.apache.kafka.common.security.plain.PlainLoginModule required {users};",
            "scram-sha-256": scram,
            "scram-sha-512": scram,
        }
        return {
            "ssl.keystore.type": "PEM",
            "ssl.keystore.location": self._keystore,
            "ssl.truststore.type": "PEM",
            "ssl.truststore.location": self.ca,
            "listener.name.mtls.ssl.client.auth": "required",
            "sasl.enabled.mechanisms": ",".join(logins).upper(),
            "authorizer.class.name": "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
            "super.users": f"User:ANONYMOUS;User:CN=client;User:{USER}",
            **{
                f"listener.name.{listener}.{mechanism}.sasl.jaas.config": login
                for listener in ("sasl_plaintext", "sasl_tls")
                for mechanism, login in logins.items()
            },
        }

    def format_options(self):
        return [f"--add-scram=SCRAM-SHA-{bits}=[name={USER},password={PASSWORD}]" for bits in (256, 512)]

    def _certify(self, name, *options):
        key = ["-newkey", "rsa:2048", "-nodes", "-keyout", f"{name}.key"]
        usage = [] if options else ["-addext", "keyUsage=keyCertSign"]
        self._openssl("req", "-x509", *key, "-subj", f"/CN={name}", "-out", f"{name}.pem", *usage, *options)
        return self._folder / f"{name}.pem"

    def _openssl(self, *arguments):
        subprocess.run(["openssl", *arguments], cwd=self._folder, check=True, capture_output=True)
