"""The faults. None waits for the daemon to recover, so each may land in the wake of the last."""

import json
import shutil
import time

import tweetcat
from tests.chaos.replica import wait_for
from tests.chaos.system import SESSION_SECONDS

REPLICAS = 3


def kill_replica(system, random):
    victim = system.working_replica(random)
    victim.kill()
    system.replicas.remove(victim)
    system.add_replica()


def freeze_replica(system, random):
    """It wakes with a batch in hand, for partitions that others have taken over."""
    victim = system.working_replica(random)
    victim.freeze()
    time.sleep(SESSION_SECONDS + random.uniform(2, 4))
    victim.thaw()


def scale(system, random):
    """Between two and four replicas."""
    if len(system.replicas) < REPLICAS + random.randrange(2):
        system.add_replica()
    else:
        leaver = system.working_replica(random)
        leaver.stop()
        system.replicas.remove(leaver)


def restart_broker(system, random):
    """By kill -9 or in order. The cluster promises nothing with two brokers down, so the last must be back first."""
    for broker in system.kafka.brokers:
        broker.wait_until_started()
    victim = random.choice(system.kafka.brokers)
    random.choice([victim.kill, victim.stop])()
    victim.launch()


def swap_model(system, random):
    model = system.publish_next()
    witness = system.working_replica(random)
    wait_for(f"a replica to load {model}", lambda: witness.metric("model_info", model=model))


def corrupt_bundle(system, random):
    """As a bad copy would leave it. It stays published until the next swap, so new replicas start on it too."""
    model = tweetcat.load(system.doomed).id
    copy = system.models / "bundles" / model
    if not copy.exists():
        shutil.copytree(system.doomed, copy)
    array = random.choice(sorted(copy.glob("*.npy")))
    array.write_bytes(array.read_bytes()[: array.stat().st_size // 2])
    index, draft = system.models / "published.json", system.models / "draft.json"
    draft.write_text(json.dumps([*json.loads(index.read_text()), {"active": model}]))
    draft.replace(index)
    witness = system.working_replica(random)
    wait_for("a replica to refuse the corrupt bundle", lambda: witness.metric("model_reload_failing"))


def poison(system, random):
    system.stream.send_poison()


FAULTS = (kill_replica, freeze_replica, scale, restart_broker, swap_model, corrupt_bundle, poison)


def plan(random, count):
    """Every kind once before any comes again."""
    rounds = (random.sample(FAULTS, len(FAULTS)) for _ in range(count))
    return [fault for faults in rounds for fault in faults][:count]
