from __future__ import annotations

from _firedrill.arguments import leaves_out


# A task's rows are computed once, whichever attempt or executor later replays it.
@leaves_out("attemptNumber cpus getLocalProperty resources stageId taskAttemptId")
class TaskContext:
    _running: TaskContext | None = None

    def __init__(self, partition: int) -> None:
        self._partition = partition

    @classmethod
    def get(cls) -> TaskContext | None:
        return cls._running

    def partitionId(self) -> int:
        return self._partition
