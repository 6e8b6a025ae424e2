import doctest
import importlib
import pkgutil

import pytest

import dagproof

NOT_PACKAGE_CODE = ("dagproof.tests", "dagproof.benchmarks", "dagproof.examples")
MODULES = ["dagproof"] + [
    module.name
    for module in pkgutil.walk_packages(dagproof.__path__, "dagproof.")
    if not module.name.startswith(NOT_PACKAGE_CODE)
]


@pytest.mark.parametrize("name", MODULES)
def test_docstring_examples(name):
    assert doctest.testmod(importlib.import_module(name), optionflags=doctest.ELLIPSIS).failed == 0


@pytest.mark.parametrize("name", dagproof.__all__)
def test_public_names_load(name):
    assert getattr(dagproof, name).__doc__
