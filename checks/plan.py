"""`check`: which claims run to which sizes, and the status that their evidence earns."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from time import process_time

from ..errors import InputError, LimitError, whole_number
from ..formats.files import PathLike
from ..graphs.orderly import MAX_SHAPE_NODES
from ..progress import Progress, silent
from .checkpoint import Checkpoint
from .claim import Claim, Evidence, Finding, Options, Status
from .registry import CLAIMS, Named, find_claims
from .report import ClaimResult, Report
from .sweep import run_shard, sweep
from .workers import Workers

MAX_WITHOUT_CHECKPOINT = 8


def check(
    *claims: Named,
    n: int | None = None,
    states: int = 2,
    expand: bool = False,
    certificates: PathLike | None = None,
    jobs: int | None = None,
    checkpoint: PathLike | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Report:
    """Settle claims on every size from 1 to n, smallest first. With none named, run them all.

    A claim is one of the paper's by name, a function under `forall`, or a Python file of those.

    >>> [result] = check("entailment", n=4).claims
    >>> print(result.status, result.covered)
    proved 543
    """
    plan = Plan.of(claims, n, Options(states, expand), checkpoint, certificates)
    return plan.run(Workers(jobs, scheduler), progress)


@dataclass(frozen=True)
class Plan:
    """Claims with the sizes to reach, validated before any work starts."""

    targets: list[tuple[Claim, int]]
    checkpoint: Checkpoint
    certificates: Path | None = None

    @classmethod
    def of(
        cls,
        names: Sequence[Named],
        n: int | None,
        options: Options,
        checkpoint: PathLike | None,
        certificates: PathLike | None,
    ) -> "Plan":
        whole_number(options.states, "the number of states", least=2)
        if n is not None:
            n = whole_number(n, "the number of variables", least=1)
        for name in names:
            if not (isinstance(name, str | os.PathLike) or callable(name)):
                raise InputError(
                    f"a claim is a name, a file or a function, not {name!r:.80}; "
                    'write check("entailment", "open-dense", n=5)'
                )
        claims = _distinct(
            claim
            for name in dict.fromkeys(names or CLAIMS)
            for claim in find_claims(name, options, n, resumable=checkpoint is not None)
        )
        if n is not None:
            _require_reach(claims if names else [], n, checkpoint)
        targets = [(c, c.limit if c.sized else min(c.limit, n or c.default_n)) for c in claims]
        job = [{"id": claim.id, "n": size, "method": claim.method} for claim, size in targets]
        folder = (
            None if certificates is None else _certificate_folder(certificates, targets, options)
        )
        return cls(targets, Checkpoint(checkpoint, job), folder)

    def core_hours(self, progress: Progress = silent) -> float:
        """An estimate of the sweeps that need a checkpoint, from three timed shards of each."""
        long = {
            c.examine: (c, n)
            for c, n in self.targets
            if n > MAX_WITHOUT_CHECKPOINT and c.shards(n) > 3
        }
        seconds = 0.0
        for claim, n in long.values():
            shards = claim.shards(n)
            start = process_time()
            for done in range(3):
                progress(f"estimating the cost of {claim.id}", done, 3)
                run_shard(claim.examine, n, shards, (done + 1) * shards // 4)
            seconds += (process_time() - start) / 3 * shards
        return seconds / 3600

    def run(self, workers: Workers, progress: Progress) -> Report:
        swept: dict[object, Evidence] = {}

        def evidence_at(claim: Claim, n: int) -> Evidence:
            if (claim.examine, n) not in swept:  # one computation may settle several claims
                swept[claim.examine, n] = sweep(claim, n, workers, self.checkpoint, progress)
            return swept[claim.examine, n]

        with workers:
            results = tuple(_settle(claim, n, evidence_at) for claim, n in self.targets)
        written = []
        for result in results:
            if self.certificates and result.claim.certify and result.status == Status.PROVED:
                written.append(self.certificates / f"{result.id}.json")
                result.claim.certify(result.n, written[-1])
        return Report(results, tuple(written))


def _certificate_folder(path: PathLike, targets: list[tuple[Claim, int]], options: Options) -> Path:
    from ..analysis.certificates import require_sweep_size

    if not (sizes := [n for claim, n in targets if claim.certify]):
        raise InputError("only entailment, open-dense and gaussian-entailment have certificates")
    require_sweep_size(max(sizes), options.states)
    try:
        Path(path).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {path}: {error.strerror}") from None
    return Path(path)


def _distinct(claims: Iterable[Claim]) -> list[Claim]:
    """Number any repeated ids, since a checkpoint and a report tell claims apart by them."""
    seen, distinct = Counter[str](), []
    for claim in claims:
        seen[claim.id] += 1
        repeat = seen[claim.id]
        distinct.append(replace(claim, id=f"{claim.id} #{repeat}") if repeat > 1 else claim)
    return distinct


def _require_reach(named: list[Claim], n: int, checkpoint: PathLike | None) -> None:
    if n > MAX_SHAPE_NODES:
        raise LimitError(
            f"no claim reaches {n} variables: the limit is {MAX_WITHOUT_CHECKPOINT}, "
            f"or {MAX_SHAPE_NODES} with --checkpoint"
        )
    for claim in named:
        if n > claim.limit and not claim.sized:
            raise LimitError(
                f"{claim.id} is limited to {claim.limit} variables with these options, not {n}"
            )
    if n > MAX_WITHOUT_CHECKPOINT and checkpoint is None:
        raise LimitError(f"{n} variables take hours: add --checkpoint FILE, so that it can resume")


def _settle(
    claim: Claim, target: int, evidence_at: Callable[[Claim, int], Evidence]
) -> ClaimResult:
    if target < claim.least:
        return ClaimResult(
            claim.id, target, Status.NOT_APPLICABLE, claim.expected, 0, 0, 0, None, claim
        )
    status, cases = claim.establishes, 0
    for n in range(claim.least, target + 1):
        evidence = evidence_at(claim, n)
        cases += evidence.covered
        if failure := evidence.failure or _missing_cases(claim, n, evidence):
            break
    if not failure and not cases:
        failure = Finding("no case was examined, and zero cases prove nothing", refutes=False)
    if failure:
        status = Status.REFUTED if failure.refutes and claim.can_refute else Status.UNDECIDED
    return ClaimResult(
        id=claim.id,
        n=n,
        status=status,
        expected=claim.expected,
        covered=evidence.covered,
        examined=evidence.examined,
        dropped=evidence.dropped,
        finding=failure or evidence.witness,
        claim=claim,
    )


def _missing_cases(claim: Claim, n: int, evidence: Evidence) -> Finding | None:
    reached = evidence.covered + evidence.dropped
    if claim.cases is None or reached == claim.cases(n):
        return None
    text = f"the weights add up to {reached:,}, but there are {claim.cases(n):,} {claim.unit}"
    return Finding(text, refutes=False)
