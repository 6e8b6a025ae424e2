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
    while done < shards:
        bound, examine = _edge_bound(claim, evidence), claim.examine
        if claim.examine_sparser and bound is not None:
            examine = partial(claim.examine_sparser, bound)
        for found in workers.in_order(partial(run_shard, examine, n, shards), range(done, shards)):
            done, evidence = done + 1, evidence + found
            checkpoint.put(name, SweepState(shards, done, evidence))
            progress(name, done, shards)
            if _edge_bound(claim, evidence) != bound:
                workers.stop()  # those in flight start again, so all see the bound in order
                break
    return evidence


def _edge_bound(claim: Claim, evidence: Evidence) -> int | None:
    """The edges of the counterexample so far, if the claim can skip cases that have as many."""
    failure = evidence.failure
    return failure.edges if claim.examine_sparser and failure and failure.refutes else None


def run_shard(examine: Callable[[Shard], Evidence], n: int, shards: int, number: int) -> Evidence:
    """All that a worker does. It makes its own cases from the shard's number."""
    return examine(Shard(n, number, shards))
