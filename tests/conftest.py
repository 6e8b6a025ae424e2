import json
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings

from dagproof.cli.main import main

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")

pytest_plugins = ["pytester"]


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    def refused(self, *words):
        """Whether this is a one-line refusal, with status 2, that contains the words."""
        return (self.status, self.out, self.err.count("\n")) == (2, "", 1) and all(
            word in self.err for word in words
        )


@pytest.fixture
def run(capsys):
    """Run a dagproof command line in this process."""

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return Outcome(status, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def shared():
    """The folder of public samples beside the checkout, which is not part of the project."""
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("no ../shared folder")
    return folder
