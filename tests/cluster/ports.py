"""Free ports for servers that are told where to listen."""

import random
import socket

# Below the range that systems give to outgoing connections, so that a stopped server finds its port free again.
_candidates = random.SystemRandom().sample(range(20_000, 32_000), 12_000)


def is_free(port):
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind(("127.0.0.1", port))
        except OSError:
            return False
    return True


def free_port():
    while not is_free(port := _candidates.pop()):
        pass
    return port
