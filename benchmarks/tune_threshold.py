"""How the G² threshold a·d + b·sqrt(d)·ln N was chosen: exact recoveries over a grid of a and b.

The networks are drawn with another seed than those of bench_learning.py, and in more sizes. Each
gives one sample at each N. The first row is the simpler threshold 0.75·d·ln N.
"""

import random
from collections import Counter
from itertools import product
from math import log, sqrt
from unittest.mock import patch

import numpy as np
from harness import table
from random_networks import faithful, minimal_unfaithful

from dagproof.learning import g2_test
from dagproof.learning.learner import learn_counts
from dagproof.learning.sampling import CountSampler

ROWS = (1_000, 10_000, 100_000)
FAMILIES = {
    "4 binary": lambda rng: faithful(4, rng),
    "5 binary": lambda rng: faithful(5, rng),
    "5 of 2-3 states": lambda rng: faithful(5, rng, most_states=3),
    "7 binary, sparse": lambda rng: faithful(7, rng, density=0.3),
    "5 unfaithful": lambda rng: minimal_unfaithful(5, rng),
}
NETWORKS = 80


def recoveries(samples, threshold):
    with patch.object(g2_test, "g2_threshold", threshold):
        hits = Counter(
            family for family, data, right in samples if learn_counts(data).cpdag in right
        )
    return [*(hits[family] for family in FAMILIES), hits.total()]


def grid(samples):
    yield ["0.75·d·ln N", *recoveries(samples, lambda d, rows: 0.75 * d * log(rows))]
    for a, b in product((1.0, 1.4, 2.0), (0.6, 0.8, 1.0, 1.2)):
        found = recoveries(samples, lambda d, rows, a=a, b=b: a * d + b * sqrt(d) * log(rows))
        yield [f"a = {a}, b = {b}", *found]


if __name__ == "__main__":
    rng, draws, samples = random.Random("tuning"), np.random.default_rng(1), []
    for family, _ in product(FAMILIES, range(NETWORKS)):
        network, right = FAMILIES[family](rng)
        samples += [(family, CountSampler(network).draw(rows, draws), right) for rows in ROWS]
    title = f"Recoveries, of {NETWORKS * len(ROWS)} samples in each family"
    table(title, ["threshold", *FAMILIES, "all"], grid(samples))
