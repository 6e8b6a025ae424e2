"""Files that a release wrote open whole in every later one. Never edit those in stored/."""

import json
import shutil
from pathlib import Path

import pytest

import dagproof as dp

STORED = Path(__file__).with_name("stored")


@pytest.mark.parametrize(
    ("name", "holding"),
    [
        ("network-1", ["X _||_ Z"]),
        ("distribution-1", ["X _||_ Y", "X _||_ Z", "Y _||_ Z"]),
        ("linear-model-1", ["X _||_ Z"]),
        ("covariance-1", ["X _||_ Z | Y"]),
    ],
)
def test_values(name, holding):
    assert list(map(str, dp.read(STORED / f"{name}.json").independencies())) == holding


def test_certificates():
    lines = (STORED / "certificates-1.jsonl").read_text().splitlines()
    assert [dp.verify(json.loads(line)).valid for line in lines] == [True] * 9


def test_a_half_finished_checkpoint_resumes(tmp_path):
    """This fails if shards are cut another way, which would need a migration."""
    path, seen = shutil.copy(STORED / "checkpoint-1.json", tmp_path), []
    report = dp.check("entailment", n=7, checkpoint=path, progress=lambda *step: seen.append(step))
    assert report.ok and report["entailment"].covered == 1_138_779_265
    _, done, total = next(step for step in seen if step[0] == "entailment, n = 7")
    assert 0 < done < total
