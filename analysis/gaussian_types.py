"""Every independence structure of a regular Gaussian distribution on up to four variables.

`gaussian_types.json` has one matrix of each type. That there are no others rests on the literature.
"""

import json
from importlib.resources import files
from itertools import combinations

from ..algebra.gaussian.covariance import Covariance
from ..graphs.packing import Packed, pack_model, relabellings
from ..notation.names import letters


def gaussian_types(n: int) -> dict[Packed, Covariance]:
    """One structure of each type, computed from its matrix; those with most statements first."""
    listed = json.loads(files(__package__).joinpath("gaussian_types.json").read_text("utf-8"))
    types: dict[Packed, Covariance] = {}
    for matrix in listed["covariances"]:
        for kept in combinations(range(len(matrix)), n):
            witness = Covariance(letters(n), [[matrix[i][j] for j in kept] for i in kept])
            structure = pack_model(witness.independencies())
            if types.keys().isdisjoint(relabellings(n, structure)):
                types[structure] = witness
    return dict(sorted(types.items(), key=lambda item: -item[0].bit_count()))
