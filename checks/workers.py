"""Where shards run: in this process, on this machine's cores, or on a Dask cluster."""

import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future
from contextlib import ExitStack
from itertools import islice
from threading import Thread
from typing import Any, Self, TypeVar

from ..errors import DagproofError, InputError, LimitError, import_extra, whole_number

Result = TypeVar("Result")

MAX_JOBS = 1024
CONNECT_SECONDS = 4
# Forking starts workers in milliseconds, but is safe only on Linux. Elsewhere loky starts fresh
# interpreters without running the user's script again, as the standard library would.
FORKS = sys.platform == "linux"
_IN_FLIGHT_PER_WORKER = 3
_RESTARTS = 3


class Workers:
    """Runs a pure function on shard numbers, starting an executor only once one is needed."""

    def __init__(self, jobs: int | None = None, scheduler: str | None = None) -> None:
        if scheduler is not None and jobs is not None:
            raise InputError("give --jobs or --scheduler, not both: a cluster has its own workers")
        self._jobs = _cores() if jobs is None else whole_number(jobs, "--jobs", least=1)
        if self._jobs > MAX_JOBS:
            raise LimitError(f"--jobs is limited to {MAX_JOBS}; for more, use --scheduler")
        self._scheduler = scheduler
        self._executor: Executor | None = None
        self._width: Callable[[], int] = lambda: self._jobs
        self._cleanup = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()

    def stop(self) -> None:
        """Abandon the shards in flight. Later work starts a new executor."""
        self._executor = None
        self._cleanup.close()

    def in_order(
        self, function: Callable[[int], Result], shards: Sequence[int]
    ) -> Iterator[Result]:
        """The result of each shard, in the order given, with a bounded number in flight."""
        if self._scheduler is None and (self._jobs == 1 or len(shards) <= 1):
            yield from map(function, shards)
            return
        done = failures = 0
        while failures < _RESTARTS:
            try:
                for result in self._pipeline(function, iter(shards[done:])):
                    done, failures = done + 1, 0
                    yield result
                return
            except DagproofError:
                raise
            except (BrokenExecutor, CancelledError):
                cause = "workers died, perhaps for lack of memory"
            except Exception as error:
                if self._scheduler is None:
                    raise
                # Dask's executor reports a lost worker under several types, even TypeError.
                cause = f"the cluster gave {' '.join(repr(error).split()):.200}"
            failures += 1
            self.stop()
        raise DagproofError(f"one shard failed {_RESTARTS} times: {cause}")

    def _pipeline(
        self, function: Callable[[int], Result], shards: Iterator[int]
    ) -> Iterator[Result]:
        if self._executor is None:
            self._executor = self._pool() if self._scheduler is None else self._cluster()
        flying: deque[Future[Result]] = deque()
        while True:
            room = max(0, _IN_FLIGHT_PER_WORKER * self._width() - len(flying))
            flying.extend(self._executor.submit(function, shard) for shard in islice(shards, room))
            if not flying:
                return
            yield flying.popleft().result()

    def _pool(self) -> Executor:
        from multiprocessing import Pipe, get_context

        lifeline = Pipe(duplex=False)
        pool: Executor
        if FORKS:
            from concurrent.futures import ProcessPoolExecutor

            pool = ProcessPoolExecutor(self._jobs, get_context("fork"), _follow_parent, lifeline)
        else:
            import loky

            pool = loky.ProcessPoolExecutor(
                self._jobs, initializer=_follow_parent, initargs=lifeline
            )

        def stop() -> None:
            for end in lifeline:
                end.close()
            pool.shutdown()

        self._cleanup.callback(stop)
        return pool

    def _cluster(self) -> Executor:
        distributed = import_extra("distributed", extra="cluster")
        try:
            # A client that fails on a mistyped address hangs while closing.
            distributed.comm.resolve_address(self._scheduler)
        except (OSError, ValueError) as error:
            raise InputError(
                f"--scheduler looks like tcp://HOST:PORT, not {self._scheduler!r} ({error})"
            ) from None
        try:
            client = distributed.Client(
                self._scheduler, timeout=CONNECT_SECONDS, set_as_default=False
            )
        except (OSError, ValueError, TypeError, RuntimeError):
            raise InputError(
                f"no Dask scheduler answers at {self._scheduler}; start one with `dask scheduler`"
            ) from None
        self._cleanup.callback(client.close)
        try:
            client.wait_for_workers(1, timeout=5 * CONNECT_SECONDS)
        except OSError:
            raise DagproofError(
                f"the scheduler at {self._scheduler} has no workers; start some with `dask worker`"
            ) from None

        def threads() -> int:
            try:
                return max(1, sum(client.nthreads().values()))
            except (OSError, AttributeError) as error:  # the latter once the client has closed
                raise BrokenExecutor from error

        self._width = threads
        executor: Executor = client.get_executor(pure=False)
        return executor


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _follow_parent(reader: Any, writer: Any) -> None:
    """Leave Ctrl-C to the parent, and exit as soon as it hangs up, even if it was killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    writer.close()

    def watch() -> None:
        try:
            reader.poll(None)
        finally:
            os._exit(0)

    Thread(target=watch, daemon=True).start()
