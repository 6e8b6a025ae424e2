"""The sweep: every shard of one claim at one size, exactly once, merged in order."""

from collections.abc import Callable
from functools import partial

from ..progress import Progress
from .checkpoint import Checkpoint, SweepState
from .claim import Claim, Evidence, Shard
from .workers import Workers


def sweep(
    claim: Claim, n: int, workers: Workers, checkpoint: Checkpoint, progress: Progress
) -> Evidence:
    """The evidence on all cases of size n. It does not depend on the number of workers."""
    name = f"{claim.id}, n = {n}"
    shards, done, evidence = checkpoint.get(name) or SweepState(claim.shards(n), 0, Evidence())
    progress(name, done, shards)
    for found in workers.in_order(
        partial(run_shard, claim.examine, n, shards), range(done, shards)
    ):
        done, evidence = done + 1, evidence + found
        checkpoint.put(name, SweepState(shards, done, evidence))
        progress(name, done, shards)
    return evidence


def run_shard(examine: Callable[[Shard], Evidence], n: int, shards: int, number: int) -> Evidence:
    """All that a worker does. It makes its own cases from the shard's number."""
    return examine(Shard(n, number, shards))
