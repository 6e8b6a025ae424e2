"""Workers, checkpoints and clusters, under interruption."""

import json
import os
import pty
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

import dagproof as dp
from dagproof.checks import plan, workers

DAGPROOF = [sys.executable, "-m", "dagproof"]
JOB = ["check", "markov-condition", "-n", "6", "--json"]


def start(*arguments):
    pipe = subprocess.PIPE
    return subprocess.Popen(
        [*DAGPROOF, *map(str, arguments)],
        stdout=pipe,
        stderr=pipe,
        text=True,
        start_new_session=True,
    )


def wait_for(condition):
    for _ in range(6000):
        if found := condition():
            return found
        time.sleep(0.01)
    raise TimeoutError


def shards_done(path):
    sweeps = json.loads(path.read_text())["sweeps"] if path.exists() else {}
    return sweeps.get("markov-condition, n = 6", {}).get("done", 0)


def gone(processes):
    def is_gone(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    return wait_for(lambda: all(map(is_gone, processes)))


@pytest.fixture(scope="module")
def unbroken():
    return dp.check("markov-condition", n=6, jobs=1).to_json()


def test_a_killed_sweep_resumes(tmp_path, unbroken):
    path = tmp_path / "run.json"
    sweep = start(*JOB, "--jobs", 2, "--checkpoint", path)
    wait_for(lambda: shards_done(path))
    children = psutil.Process(sweep.pid).children()
    sweep.kill()
    sweep.communicate()
    assert children and gone(children)
    before, steps = shards_done(path), []
    report = dp.check("markov-condition", n=6, checkpoint=path, progress=lambda *s: steps.append(s))
    assert report.to_json() == unbroken
    stage, _, total = steps[-1]
    assert [done for name, done, _ in steps if name == stage] == list(range(before, total + 1))


def test_a_killed_worker_is_replaced(tmp_path, unbroken):
    path = tmp_path / "run.json"
    sweep = start(*JOB, "--jobs", 2, "--checkpoint", path)
    wait_for(lambda: shards_done(path))
    psutil.Process(sweep.pid).children()[0].kill()
    out, err = sweep.communicate(timeout=60)
    assert (json.loads(out), err) == (unbroken, "")


def test_ctrl_c_stops_the_workers_quietly():
    sweep = start("check", "entailment", "-n", 8, "--jobs", 2)
    parent = psutil.Process(sweep.pid)
    wait_for(lambda: sum(c.cpu_times().user > 0.05 for c in parent.children()) == 2)
    children = parent.children()
    os.killpg(sweep.pid, signal.SIGINT)
    out, err = sweep.communicate(timeout=20)
    assert (sweep.returncode, out, err.strip()) == (130, "", "") and gone(children)


def test_a_terminal_shows_a_sweep_before_its_first_shard_ends():
    screen, terminal = pty.openpty()
    command = [*DAGPROOF, "check", "inclusion", "-n", "2"]
    subprocess.run(command, stderr=terminal, env=os.environ | {"TERM": "xterm"}, check=True)
    os.write(terminal, b"end")
    shown = b""
    while not shown.endswith(b"end"):
        shown += os.read(screen, 4096)
    os.close(screen), os.close(terminal)
    assert b"inclusion, n = 2" in shown and b"0/100" not in shown


def test_a_closed_pipe_is_silent():
    listing = start("list", "dags", "-n", 7)
    listing.stdout.readline()
    listing.stdout.close()
    assert (listing.stderr.read(), listing.wait(timeout=20)) == ("", 0)


@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_closed_pipe_does_not_hide_a_refutation(tmp_path, monkeypatch, unbuffered):
    monkeypatch.setenv("PYTHONUNBUFFERED", unbuffered)
    file = tmp_path / "claims.py"
    file.write_text("import dagproof as dp\nf = dp.forall(dp.dags)(lambda g: False)")
    check = start("check", file, "--json")
    check.stdout.close()
    assert (check.stderr.read(), check.wait(timeout=20)) == ("", 1)


def test_ctrl_c_that_an_import_turns_into_another_exception(run, monkeypatch):
    def importing(*arguments):
        try:
            signal.raise_signal(signal.SIGINT)
        except KeyboardInterrupt:
            raise ImportError from None

    monkeypatch.setattr(plan.Plan, "of", importing)
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        assert run("check") == (130, "", "")
    finally:
        signal.signal(signal.SIGINT, inherited)


def test_a_cluster_is_given_up_only_when_one_shard_keeps_failing(monkeypatch):
    failed = set()

    def fails_once(shard):
        if shard not in failed:
            failed.add(shard)
            raise TypeError
        return shard

    with ThreadPoolExecutor(1) as pool, workers.Workers(scheduler="unused") as runner:
        monkeypatch.setattr(runner, "_cluster", lambda: pool)
        assert list(runner.in_order(fails_once, range(100))) == list(range(100))
        with pytest.raises(dp.DagproofError, match=r"failed 3 times.*ZeroDivisionError"):
            list(runner.in_order(lambda shard: 1 / shard, range(5)))


def test_workers_that_are_not_forked(monkeypatch, unbroken):
    monkeypatch.setattr(workers, "FORKS", False)
    assert dp.check("markov-condition", n=6, jobs=2).to_json() == unbroken


def test_few_shards_are_in_flight(monkeypatch):
    started = []
    with ThreadPoolExecutor(2) as pool, workers.Workers(2) as runner:
        monkeypatch.setattr(runner, "_pool", lambda: pool)
        results = runner.in_order(lambda k: started.append(k) or k, range(1000))
        assert [next(results) for _ in range(5)] == [0, 1, 2, 3, 4]
    assert len(started) <= 12


def test_other_and_damaged_checkpoints_are_refused(tmp_path, run):
    path = tmp_path / "run.json"
    same = ["check", "entailment", "-n", 4, "--checkpoint", path]
    first = run(*same)
    saved = path.read_text()
    assert first.status == 0 and run(*same) == first
    for other in (["inclusion", "-n", 4], ["entailment", "-n", 5], ["entailment", "--expand"]):
        assert run("check", *other, "--checkpoint", path).refused("other claims")
    assert path.read_text() == saved
    for damaged in ("", "[]", saved[:200], saved.replace("543", "544"), '{"format": "other/1"}'):
        path.write_text(damaged)
        assert run(*same).refused(path.name) and path.read_text() == damaged
    assert run("check", "--checkpoint", tmp_path / "absent/run.json").refused("cannot write")


def test_a_cluster_survives_a_killed_worker(unbroken):
    from distributed import LocalCluster

    options = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 100}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
        victims = [cluster.workers[0].pid]

        def kill_one_midway(stage, done, total):
            if stage.endswith("6") and done == 2:
                os.kill(victims.pop(), signal.SIGKILL)

        address = cluster.scheduler_address
        report = dp.check("markov-condition", n=6, scheduler=address, progress=kill_one_midway)
    assert not victims and report.to_json() == unbroken


def test_an_absent_scheduler_is_refused(run, monkeypatch):
    monkeypatch.setattr(workers, "CONNECT_SECONDS", 0.3)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # bound and not listening, so nothing else has the port
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        assert run("check", "--scheduler", address).refused("no Dask scheduler", address)
        mistyped = address.replace("tcp", "tpc")
        assert run("check", "--scheduler", mistyped).refused("tcp://HOST:PORT", mistyped)
