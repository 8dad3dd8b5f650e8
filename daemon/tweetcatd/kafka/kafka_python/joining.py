"""Makes kafka-python 3.0 finish a join that outlasts the poll that began it. Left alone, it may never."""

from typing import Any

from kafka import KafkaConsumer
from kafka.coordinator.consumer import ConsumerCoordinator


class _Coordinator(ConsumerCoordinator):  # type: ignore[misc]
    _join_task: Any

    def need_rejoin(self) -> bool:
        """A join that new metadata set off clears its own cause halfway, and no later poll would wait for its end."""
        return self._join_task is not None or super().need_rejoin()

    async def join_group_async(self, timeout_ms: float | None = None) -> Any:
        """It discards a join that is done already, and starts another. So hand it one that is about to be."""
        if self._join_task is not None and self._join_task.is_done:
            self._join_task = self._manager.call_soon(_outcome, self._join_task)
        return await super().join_group_async(timeout_ms)


async def _outcome(join: Any) -> Any:
    return await join


def finish_joins(consumer: KafkaConsumer) -> None:
    consumer._coordinator.__class__ = _Coordinator
