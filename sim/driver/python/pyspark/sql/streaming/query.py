"""Streams run on the program's own thread: when they start, and whenever the program waits or sleeps."""

from __future__ import annotations

import time

from _firedrill import determinism, engine
from _firedrill.arguments import leaves_out

from pyspark.errors.exceptions.captured import IllegalArgumentException, StreamingQueryException

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    Sink = Callable[[engine.Plan, int, str], None]  # A batch, its number, and the query's id.

_LONGEST_IDLE_PAUSE = 300.0
_queries: list[StreamingQuery] = []


def _active() -> list[StreamingQuery]:
    return [query for query in _queries if query.isActive]


def _run_streams(done: Callable[[], bool], seconds: float) -> None:
    deadline = time.time() + seconds
    determinism.while_sleeping = None  # A batch's own sleep is only that.
    try:
        while not done():
            query = min(_active(), key=lambda each: each._due, default=None)
            wake = min(deadline, query._due if query else deadline)
            now = time.time()
            time.sleep(max(0.0, wake - now))
            if query is None or max(now, query._due) > deadline:
                return
            query._step(max(now, wake))
    finally:
        determinism.while_sleeping = _sleep if _active() else None


def _sleep(seconds: float) -> None:
    _run_streams(lambda: False, seconds)


def _await(ended: Callable[[], bool], timeout: float | None) -> None:
    """With no timeout, endless streams stop once they are idle and the scenario has nothing more in store."""
    if timeout is not None:
        return _run_streams(ended, timeout)
    horizon = int(engine.ask("get_conf", key="spark.firedrill.streams.until")["value"]) / 1e6
    since = max(horizon, time.time())
    _run_streams(
        lambda: ended() or all(query._found_nothing_at >= since for query in _active()), float("inf")
    )
    if not ended():
        for query in _active():
            query.stop()


def end_program(waits: bool) -> None:
    """A job's task lasts as long as its streams, and fails with one whose failure went unseen."""
    if waits:
        _await(lambda: any(query._is_unreported for query in _queries), None)
    for query in _queries:
        if query._is_unreported:
            query._raise_failure()


@leaves_out("explain runId")
class StreamingQuery:
    name: str | None
    isActive: bool
    _checkpoint: str
    _is_unreported: bool
    _due: float  # When its source is next listed.
    _found_nothing_at: float

    def __init__(
        self, plan: engine.Plan, sink: Sink, name: str | None, checkpoint: str, trigger: str | float
    ) -> None:
        for other in _active():
            if (name and other.name == name) or (checkpoint and other._checkpoint == checkpoint):
                raise IllegalArgumentException(
                    "Cannot start a query with the name or checkpoint of an active one."
                )
        self._interval = None if isinstance(trigger, str) else trigger
        self._stream, self.id = engine.call(
            "stream",
            what="start",
            plan=plan,
            checkpoint=checkpoint,
            once=trigger == "once",
            endless=self._interval is not None,
        )
        self.name = name
        self.isActive = True
        self.recentProgress: list[dict[str, Any]] = []
        self._sink = sink
        self._checkpoint = checkpoint
        self._failure: StreamingQueryException | None = None
        self._is_unreported = False
        self._due = self._busy_at = time.time()
        self._found_nothing_at = float("-inf")
        _queries.append(self)
        _run_streams(lambda: self._interval is not None or not self.isActive, float("inf"))

    def _step(self, began: float) -> None:
        try:
            batch = engine.call("stream", what="next", stream=self._stream)
            if batch is not None:
                self._sink(engine.Plan(batch["plan"]), batch["id"], self.id)
                engine.ask("stream", what="finish", stream=self._stream)
        except Exception as error:
            return self._fail(error)
        if batch is None:
            self._found_nothing_at = began
            self.isActive = self.isActive and self._interval is not None
        else:
            self._busy_at = time.time()
            self._note_progress(batch, self._busy_at - began)
        # The longer a source has been quiet, the less often it is listed.
        pause = 0.0 if batch else min(max(1.0, (began - self._busy_at) / 20), _LONGEST_IDLE_PAUSE)
        interval = self._interval or 0.0
        self._due = ((began + pause) // interval + 1) * interval if interval else began + pause

    def _fail(self, error: Exception) -> None:
        cause = f"{type(error).__name__}: {error}"
        self._failure = StreamingQueryException(
            f"[STREAM_FAILED] Query {self.name or self.id} terminated with exception: {cause}",
            "STREAM_FAILED",
        )
        self._failure.__cause__ = error
        self._is_unreported = True
        self.isActive = False

    def _note_progress(self, batch: dict[str, Any], seconds: float) -> None:
        metrics = {
            "numFilesOutstanding": str(batch["backlog"]["STREAMING_BACKLOG_FILES"]),
            "numBytesOutstanding": str(batch["backlog"]["STREAMING_BACKLOG_BYTES"]),
        }
        progress = {
            "id": self.id,
            "name": self.name,
            "batchId": batch["id"],
            "batchDuration": round(seconds * 1000),
        }
        self.recentProgress = [
            *self.recentProgress[-99:],
            progress | {"sources": [{"numInputFiles": batch["files"], "metrics": metrics}]},
        ]

    def _raise_failure(self) -> None:
        if failure := self.exception():
            raise failure

    @property
    def lastProgress(self) -> dict[str, Any] | None:
        return self.recentProgress[-1] if self.recentProgress else None

    @property
    def status(self) -> dict[str, Any]:
        message = "Waiting for next trigger" if self.isActive else "Stopped"
        has_data = self.isActive and self._found_nothing_at < self._busy_at
        return {"message": message, "isDataAvailable": has_data, "isTriggerActive": False}

    def exception(self) -> StreamingQueryException | None:
        self._is_unreported = False
        return self._failure

    def awaitTermination(self, timeout: float | None = None) -> bool | None:
        _await(lambda: not self.isActive, timeout)
        self._raise_failure()
        return None if timeout is None else not self.isActive

    def processAllAvailable(self) -> None:
        since = time.time()
        _run_streams(lambda: not self.isActive or self._found_nothing_at >= since, float("inf"))
        self._raise_failure()

    def stop(self) -> None:
        self.isActive = False


@leaves_out("addListener removeListener")
class StreamingQueryManager:
    @property
    def active(self) -> list[StreamingQuery]:
        return _active()

    def get(self, id: str) -> StreamingQuery | None:
        return next((query for query in _active() if query.id == id), None)

    def awaitAnyTermination(self, timeout: float | None = None) -> bool | None:
        def any_ended() -> bool:
            return len(_active()) < len(_queries)

        _await(any_ended, timeout)
        for query in _queries:
            query._raise_failure()
        return None if timeout is None else any_ended()

    def resetTerminated(self) -> None:
        _queries[:] = _active()
