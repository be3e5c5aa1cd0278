"""Puts Python's clocks on virtual time and its randomness on the run's seed."""

from __future__ import annotations

import _random
import _thread
import datetime
import gc
import os
import sys
import time

from pyspark.errors.exceptions.base import not_supported

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, NoReturn

_entropy = _random.Random(0)
_seed_exactly = _random.Random.seed
while_sleeping: Callable[[float], None] | None = None  # Spends a sleep's time on active streams.


def reseed(*parts: int) -> None:
    """Restarts the stream that stands in for the operating system's entropy."""
    _seed_exactly(_entropy, sum(part << (64 * place) for place, part in enumerate(parts)))


def _urandom(size: int, /) -> bytes:
    return _entropy.getrandbits(8 * size).to_bytes(size, "little")


def _seed(generator: Any, seed: Any = None, /) -> None:
    _seed_exactly(generator, _entropy.getrandbits(128) if seed is None else seed)


def _replace(owner: object, **members: object) -> None:
    for name, member in members.items():
        setattr(owner, name, member)


def use_seed(seed: int) -> None:
    """Covers `random`, `uuid`, `secrets` and NumPy, if none of them has been imported yet."""
    reseed(seed)
    _replace(os, urandom=_urandom)
    _replace(_random.Random, seed=_seed)


def use_clock(read_micros: Callable[[], int], sleep_micros: Callable[[int], None]) -> None:
    def seconds() -> float:
        return read_micros() / 1e6

    def nanoseconds() -> int:
        return read_micros() * 1000

    def sleep(length: float, /) -> None:
        if not 0 <= length < 1e9:
            raise ValueError("sleep length must be non-negative and under 1e9 seconds")
        if while_sleeping is None:
            sleep_micros(round(length * 1e6))
        else:
            while_sleeping(length)

    def from_seconds(convert: Callable[[float], object]) -> Callable[..., object]:
        return lambda moment=None, /: convert(seconds() if moment is None else moment)

    def now(cls: type[datetime.datetime], tz: datetime.tzinfo | None = None) -> datetime.datetime:
        whole, micros = divmod(read_micros(), 1_000_000)
        return cls.fromtimestamp(whole, tz).replace(microsecond=micros)

    def utcnow(cls: type[datetime.datetime]) -> datetime.datetime:
        return now(cls, datetime.UTC).replace(tzinfo=None)

    for name in ("time", "monotonic", "perf_counter", "process_time", "thread_time"):
        _replace(time, **{name: seconds, name + "_ns": nanoseconds})
    strftime, asctime = time.strftime, time.asctime
    _replace(
        time,
        sleep=sleep,
        clock_gettime=lambda clock, /: seconds(),
        clock_gettime_ns=lambda clock, /: nanoseconds(),
        gmtime=from_seconds(time.gmtime),
        localtime=from_seconds(time.localtime),
        ctime=from_seconds(time.ctime),
        strftime=lambda pattern, moment=None, /: strftime(pattern, moment or time.localtime()),
        asctime=lambda moment=None, /: asctime(moment or time.localtime()),
    )
    # A subclass would change repr(), pickles and isinstance(), so the built-in type's own table is edited.
    gc.get_referents(vars(datetime.datetime))[0].update(now=classmethod(now), utcnow=classmethod(utcnow))
    sys._clear_type_cache()


def refuse_concurrency() -> None:
    """The order in which threads or forks reach Spark would follow the host, not the seed."""

    def start_thread(*arguments: object, **options: object) -> NoReturn:
        raise not_supported("threads in the driver")

    def fork() -> NoReturn:
        raise not_supported("os.fork and multiprocessing in the driver")

    _replace(_thread, start_new_thread=start_thread, start_joinable_thread=start_thread)
    _replace(os, fork=fork)
