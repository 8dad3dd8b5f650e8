"""The input: seeded messages with every outcome that the daemon has."""

import json
import random
import threading
import time

from confluent_kafka import Producer

from tests.cluster.kafka import QUIET

WORDS = """
    el la de que y en los por para con una no más hoy esta noche candidato partido encuesta escaños pacto coalición
    votos mayoría gobierno oposición pensiones sanidad impuestos empleo educación vivienda corrupción reforma ley
    debate mitin campaña entrevista cartel caravana televisión familia hijos guitarra cocina cumpleaños infancia
    fútbol gol película lluvia concierto receta España año Cataluña mañana #DebateFinal #20D @prensa ¿quién? 😀
""".split()  # noqa: SIM905
INPUT_LIMIT = 4 << 20
HOUR_MS = 3_600_000


class Stream:
    """Writes to the input topic. Every post has its own id and text."""

    def __init__(self, bootstrap, topic, seed):
        settings = {"enable.idempotence": True, "message.timeout.ms": 0, "message.max.bytes": INPUT_LIMIT}
        roomy = {"queue.buffering.max.messages": 0, "delivery.report.only.error": True, "linger.ms": 20}
        self._failures = failures = []
        report = {"on_delivery": lambda error, _: failures.append(error)}
        self._producer = Producer({"bootstrap.servers": bootstrap, **QUIET, **settings, **roomy, **report})
        self._topic = topic
        self._random = random.Random(seed)
        self._lock = threading.Lock()
        self.posts = 0
        self.messages = 0

    def send_posts(self, count):
        for _ in range(count):
            self.posts += 1
            self._send(json.dumps(self._post(str(10**18 + self.posts)), ensure_ascii=False).encode())
        self._producer.poll(0)

    def send_poison(self):
        post = {"id": f"poison-{self.messages}", "text": "una ley de vivienda"}
        whole = json.dumps(post).encode()
        for value in (b"\xff\xfe\x00 binary", whole[:-9], b'{"price": 3}', b"[" * 100_000, None):
            self._send(value)
        # Past the 1 MB that the dead-letter topic takes.
        self._send(b"\xff" + random.Random(self.messages).randbytes(1_500_000))
        # The output topic refuses a time so far ahead, and with it the whole batch that holds the record.
        self._send(whole, timestamp=int(time.time() * 1000) + 48 * HOUR_MS)

    def flush(self):
        assert self._producer.flush(300) == 0 and not self._failures, f"the input was not sent: {self._failures[:1]}"

    def _send(self, value, **options):
        with self._lock:
            self.messages += 1
            self._producer.produce(self._topic, value, key=str(self.messages), **options)

    def _post(self, post_id):
        words = self._random.choices(WORDS, k=self._random.randint(5, 30))
        text = f"{' '.join(words)} #tema{self.posts}"
        match self._random.randrange(100):
            case 0:
                return {"delete": {"status": {"id_str": str(int(post_id) - 1)}}}
            case 1:
                return {"limit": {"track": self.posts}}
            case 2:
                return {"id": post_id, "text": f"https://t.co/{self.posts}"}
            case number if number < 30:
                date = "Sun Dec 20 21:00:00 +0000 2015"
                return {"id_str": post_id, "text": text, "lang": "es", "created_at": date, "user": {"id_str": "7"}}
        return {"id": post_id, "text": text}
