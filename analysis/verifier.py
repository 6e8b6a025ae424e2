#!/usr/bin/env python3
"""Checks a dagproof certificate: `python verifier.py CERTIFICATE ...`.

This file stands alone, on the standard library. It does exact arithmetic and no search: every
choice is a hint in the certificate, and a wrong hint can only make the check fail. It rests on:

1. Split. If the ancestors of a statement, less its given set, divide into a side holding its left
   and a side holding its right so that no family meets both, then the graph entails it.
2. A statement that fails in one network on a subgraph is not entailed.
3. The elementary statements of a graph or a distribution determine all their others.
4. Graphs with the same skeleton and v-structures entail the same statements.
5. In a Gaussian distribution, a zero partial covariance is a conditional independence.
"""

import json
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from fractions import Fraction
from functools import cache
from graphlib import TopologicalSorter
from itertools import chain, combinations, permutations, product
from math import comb, lcm
from typing import Any, NamedTuple

FORMAT = "dagproof-certificate/1"

Graph = dict[str, set[str]]  # each node's parents
Statement = tuple[list[str], list[str], list[str]]  # left, right, given


class InvalidError(Exception):
    pass


class Table(NamedTuple):
    variables: list[str]
    weights: dict[tuple[str, ...], int]  # the non-zero ones, up to a common factor


class Network(NamedTuple):
    graph: Graph
    states: dict[str, list[str]]
    tables: dict[str, Table]  # on the node's parents, then the node


class Linear(NamedTuple):
    graph: Graph
    covariance: Callable[..., Fraction]  # of two variables, given any that follow them


def need(condition: object, reason: str) -> None:
    if not condition:
        raise InvalidError(reason)


def names(value: Any) -> list[str]:
    need(isinstance(value, list) and all(isinstance(v, str) for v in value), "not a list of names")
    need(len(set(value)) == len(value), "a name is repeated")
    return list(value)


def number(text: Any, sign: str = "") -> Fraction:
    need(re.fullmatch(sign + r"[0-9]+([/.][0-9]+)?", text), f"{text!r} is not allowed as a number")
    return Fraction(*(Fraction(Decimal(part)) for part in text.split("/")))  # of any length


def numbers(row: Any, sign: str = "") -> list[Fraction]:
    need(isinstance(row, list), "a row is no list")
    return [number(text, sign) for text in row]


def read_graph(data: Any) -> Graph:
    graph: Graph = {node: set() for node in names(data["nodes"])}
    need(data["undirected"] == [], "an edge has no direction")
    for parent, child in map(names, data["directed"]):
        need(parent in graph, f"an edge starts at the unknown node {parent}")
        graph[child].add(parent)
    TopologicalSorter(graph).prepare()  # raises on a cycle
    return graph


def read_statement(data: Any, graph: Graph) -> Statement:
    left, right, given = (names(data[part]) for part in ("left", "right", "given"))
    need(left and right, "the statement has an empty side")
    need(set(names(left + right + given)) <= set(graph), "the statement has an unknown variable")
    return left, right, given


def read_network(data: Any) -> Network:
    states = {node: names(values) for node, values in data["states"].items()}
    need(states and set(states) == set(data["cpts"]), "the nodes and the tables do not match")
    graph, tables = {}, {}
    for node, cpt in data["cpts"].items():
        parents, rows = names(cpt["parents"]), list(map(numbers, cpt["rows"]))
        need(all(sum(row) == 1 for row in rows), f"a row of {node} does not add up to 1")
        scale = lcm(*(p.denominator for row in rows for p in row))
        weights = {
            (*values, state): int(p * scale)
            for values, row in zip(product(*(states[v] for v in parents)), rows, strict=True)
            for state, p in zip(states[node], row, strict=True)
            if p
        }
        graph[node], tables[node] = set(parents), Table([*parents, node], weights)
    TopologicalSorter(graph).prepare()
    return Network(graph, states, tables)


def read_linear(data: Any) -> Linear:
    variances = {node: number(text) for node, text in data["variances"].items()}
    slopes = {(parent, child): number(text, "-?") for parent, child, text in data["edges"]}
    need(min(variances.values()) > 0, "a variance is zero")
    need(len(slopes) == len(data["edges"]), "an edge is repeated")
    graph = read_graph({"nodes": [*variances], "directed": map(list, slopes), "undirected": []})
    upward = list(TopologicalSorter(graph).static_order())[::-1]

    @cache
    def noises(node: str) -> Any:  # the node as a combination of its ancestors' noises
        share: Any = Counter([node])
        for v in filter(share.get, upward):
            share.update({p: share[v] * slopes[p, v] for p in graph[v]})
        return share

    @cache
    def cov(u: str, v: str, *given: str) -> Any:
        if slopes.get((u, v)) == 0 and graph[v] == {u, *given}:
            return 0  # v is a combination of the given nodes, plus a noise that u has no share in
        if not given:
            return sum(a * noises(v)[top] * variances[top] for top, a in noises(u).items())
        *rest, k = given
        return cov(u, v, *rest) - cov(u, k, *rest) * cov(v, k, *rest) / cov(k, k, *rest)

    return Linear(graph, cov)


def ancestors(graph: Graph, nodes: Iterable[str]) -> set[str]:
    found = set(nodes)
    queue = list(found)
    for node in queue:
        queue += graph[node] - found
        found |= graph[node]
    return found


def multiply(tables: Iterable[Table]) -> Table:
    variables, weights = list[str](), {tuple[str, ...](): 1}
    for table in tables:
        shared = [v for v in table.variables if v in variables]
        new = [v for v in table.variables if v not in variables]
        matching: dict[tuple[str, ...], list[tuple[tuple[str, ...], int]]] = {}
        for cell, weight in summed(table, shared + new).items():
            matching.setdefault(cell[: len(shared)], []).append((cell[len(shared) :], weight))
        places = [variables.index(v) for v in shared]
        weights = {
            cell + more: weight * factor
            for cell, weight in weights.items()
            for more, factor in matching.get(tuple([cell[k] for k in places]), [])
        }
        variables += new
    return Table(variables, weights)


def summed(table: Table, kept: list[str]) -> dict[tuple[str, ...], int]:
    places, sums = [table.variables.index(v) for v in kept], Counter[tuple[str, ...]]()
    for cell, weight in table.weights.items():
        sums[tuple([cell[k] for k in places])] += weight
    return sums


def holds(network: Network, statement: Statement, order: Any, at: Any = ()) -> bool:
    """Whether P(u,v,w)P(w) = P(u,w)P(v,w) wherever the given variables agree with `at`."""
    left, right, given = statement
    need(set(at) <= set(given), "a value is fixed outside the given set")
    given = [v for v in given if v not in at]
    tables = []
    for node in sorted(ancestors(network.graph, [*left, *right, *given, *at])):
        variables, weights = network.tables[node]
        fixed = [(k, at[v]) for k, v in enumerate(variables) if v in at]
        agreeing = {c: w for c, w in weights.items() if all(c[k] == value for k, value in fixed)}
        free = [v for v in variables if v not in at]
        tables.append(Table(free, summed(Table(variables, agreeing), free)))
    for node in names(order):  # the order of summing changes only the time taken
        need(node not in left + right + given, "a variable of the statement is summed out")
        joined = multiply(table for table in tables if node in table.variables)
        rest = [v for v in joined.variables if v != node]
        tables = [t for t in tables if node not in t.variables]
        tables.append(Table(rest, summed(joined, rest)))
    joint = multiply(tables)
    uw, vw, w = (summed(joint, side + given) for side in (left, right, []))
    a, b = len(left), len(left) + len(right)
    # Both sides have the same sum over all values, so the cells of weight zero need no test.
    return all(
        p * w[c[b:]] == uw[c[:a] + c[b:]] * vw[c[a:]]
        for c, p in summed(joint, left + right + given).items()
    )


def by_table(network: Network, statement: Statement) -> bool:
    """Whether the table of the right-hand node shows it: the left one is a parent that changes no
    row; or the table of the left-hand node does: it is a function of the given nodes."""
    ([x], [y], given), graph = statement, network.graph
    if graph[y] == {x, *given}:
        variables, weights = network.tables[y]
        k, moves = variables.index(x), product(weights.items(), network.states[x])
        if all(weights.get((*c[:k], s, *c[k + 1 :])) == w for (c, w), s in moves):
            return True
    rows = Counter(cell[:-1] for cell in network.tables[x].weights)
    return graph[x] <= set(given) and set(rows.values()) == {1}


def check_split(graph: Graph, statement: Statement, near_side: Any) -> None:
    left, right, given = statement
    inside = ancestors(graph, left + right + given)
    near = set(names(near_side)) - set(given)
    far = inside - near - set(given)
    need(set(left) <= near and set(right) <= far, f"the split does not part {show(statement)}")
    for node in inside:
        family = graph[node] | {node}
        need(not (family & near and family & far), f"the family of {node} meets both sides")


def check_not_entailed(graph: Graph, statement: Statement, proof: Any) -> None:
    """The network is binary and on a subgraph. Other nodes and further states get constants."""
    network = read_network(proof["network"])
    need(all(len(states) == 2 for states in network.states.values()), "the network is not binary")
    need(all(network.graph[v] <= graph[v] for v in network.graph), "the network is on no subgraph")
    left, right, given = ([v for v in part if v in network.graph] for part in statement)
    failed = not holds(network, (left, right, given), proof["order"], dict(proof["values"]))
    need(failed, f"the network does not violate {show(statement)}")


def elementary_statements(nodes: list[str]) -> Iterator[Statement]:
    for a, b in combinations(nodes, 2):
        others = [v for v in nodes if v not in (a, b)]
        for size in range(len(others) + 1):
            yield from (([a], [b], list(given)) for given in combinations(others, size))


def check_faithful(network: Network | Linear, data: Any) -> None:
    """Each elementary statement in turn has a split, or fails: in a table, at a numbered cell."""
    nodes = list(network.graph if isinstance(network, Linear) else network.states)
    need(len(data["proofs"]) == comb(len(nodes), 2) * 2 ** len(nodes) // 4, "a case is missing")
    bit = {v: 1 << k for k, v in enumerate(nodes)}
    tables = [] if isinstance(network, Linear) else list(agreements(network, data["cells"], bit))
    for statement, proof in zip(elementary_statements(nodes), data["proofs"], strict=True):
        if isinstance(proof, list):
            check_split(network.graph, statement, proof)
        elif isinstance(network, Linear):
            need(network.covariance(*chain(*statement)), f"{show(statement)} is not violated")
        else:
            q, (a, b, k) = tables[proof], (sum(map(bit.__getitem__, p)) for p in statement)
            need(q[a | b | k] * q[k] != q[a | k] * q[b | k], f"{show(statement)} is not violated")


def agreements(network: Network, cells: Any, bit: dict[str, int]) -> Iterator[list[int]]:
    """For each cell and each set S, the weight of agreeing with the cell on S."""
    joint = multiply(network.tables[v] for v in TopologicalSorter(network.graph).static_order())
    for values in cells:
        wanted, q = [(bit[v], values[v]) for v in joint.variables], [0] * 2 ** len(bit)
        for cell, weight in joint.weights.items():
            q[sum([b for (b, x), own in zip(wanted, cell, strict=True) if own == x])] += weight
        for b in bit.values():
            q = [weight if s & b else weight + q[s | b] for s, weight in enumerate(q)]
        yield q


def check_same_distribution(network: Network | Linear, data: Any) -> None:
    if isinstance(network, Linear):
        nodes, matrix = names(data["variables"]), [numbers(row, "-?") for row in data["matrix"]]
        rows = [[network.covariance(u, v) for v in nodes] for u in nodes]
        return need(set(nodes) == set(network.graph) and rows == matrix, "the covariance differs")
    need({v: names(s) for v, s in data["states"].items()} == network.states, "the states differ")
    joint = summed(multiply(network.tables.values()), list(data["states"]))
    total = sum(joint.values())
    listed: Any = sorted((tuple(cell), number(p) * total) for cell, p in data["probabilities"])
    return need(listed == sorted(joint.items()), "the network does not give the distribution")


def pattern(graph: Graph) -> tuple[object, ...]:
    skeleton = {frozenset((p, v)) for v in graph for p in graph[v]}
    pairs = ((frozenset(pair), v) for v in graph for pair in combinations(graph[v], 2))
    return set(graph), skeleton, {(pair, v) for pair, v in pairs if pair not in skeleton}


def check_all_dags(data: Any) -> str:
    n, states, seen = data["n"], data["states"], set[frozenset[tuple[int, int]]]()
    need(type(n) is int and 1 <= n <= 6, "n is not a whole number from 1 to 6")
    linear = data["claim"] == "gaussian-entailment"
    need(linear or (type(states) is int and states >= 2), "the number of states is not 2 or more")
    for case in data["graphs"]:
        network = (read_linear if linear else read_network)(case["network"])
        if isinstance(network, Network):
            need(set(map(len, network.states.values())) == {states}, "a network has other states")
            full = (len(t.weights) == states ** len(t.variables) for t in network.tables.values())
            need(all(full), "a network is not strictly positive")
        check_faithful(network, case)
        for labels in permutations(range(n)):
            label = dict(zip(network.graph, labels, strict=True))
            seen.add(frozenset((label[p], label[v]) for v in label for p in network.graph[v]))
    dags = [1]  # Robinson's recurrence
    for m in range(1, n + 1):
        terms = (comb(m, k) * 2 ** (k * (m - k)) * dags[m - k] for k in range(1, m + 1))
        dags.append(sum(term if k % 2 == 0 else -term for k, term in enumerate(terms)))
    need(len(seen) == dags[n], f"the graphs give {len(seen)} DAGs of {dags[n]}")
    point = "a linear model" if linear else f"a strictly positive point with {states} states"
    proved = "violates all but the statements that splits show it to entail"
    return f"each of the {dags[n]:,} DAGs on {n} variables has {point} that {proved}"


def check(data: Any) -> str:
    need(data["format"] == FORMAT, f"the format is not {FORMAT}")
    claim = data["claim"]
    if claim in ("entailment", "open-dense", "gaussian-entailment"):
        return check_all_dags(data)
    if claim in ("entailed", "not-entailed"):
        graph = read_graph(data["graph"])
        statement = read_statement(data["statement"], graph)
        if claim == "entailed":
            check_split(graph, statement, data["near"])
            return f"{describe(graph)} entails {show(statement)}"
        check_not_entailed(graph, statement, data["counterexample"])
        return f"{describe(graph)} does not entail {show(statement)}"
    need(claim in ("faithful", "unfaithful", "non-minimal"), f"unknown claim {claim!r}")
    linear = data["network"]["format"] == "dagproof-linear-model/1"
    network = (read_linear if linear else read_network)(data["network"])
    if "distribution" in data:
        check_same_distribution(network, data["distribution"])
    subject = f"the {'linear model' if linear else 'network'} on {describe(network.graph)}"
    if claim == "faithful":
        check_faithful(network, data)
        return f"{subject} is faithful"
    statement = read_statement(data["statement"], network.graph)
    ([x], [y], given), order = statement, data["order"]
    if isinstance(network, Linear):
        true = not network.covariance(x, y, *given)
    else:
        true = by_table(network, statement) if order is None else holds(network, statement, order)
    need(true, f"{show(statement)} does not hold")
    check_not_entailed(network.graph, statement, data["counterexample"])
    if claim == "unfaithful":
        return f"{subject} is unfaithful: {show(statement)} holds and is not entailed"
    member = read_graph(data["equivalent"])
    need(pattern(member) == pattern(network.graph), "the second graph is not equivalent")
    need(member[y] == {x, *given}, f"the statement is not about the parents of {y}")
    edge = f"{quote(x)} -> {quote(y)}"
    return f"{subject} is not minimal: an equivalent graph can drop {edge}, as {show(statement)}"


def quote(name: str) -> str:  # so that no name can pass for an edge, a set or a further line
    bare = re.fullmatch(r"[\w.]+", name)
    return name if bare else json.dumps(name, ensure_ascii=not name.isprintable())


def show(statement: Statement) -> str:
    left, right, given = (", ".join(map(quote, part)) for part in statement)
    return f"{left} _||_ {right}" + f" | {given}" * bool(given)


def describe(graph: Graph) -> str:
    parts = [f"{quote(p)} -> {quote(v)}" for v in graph for p in graph[v]]
    parts += map(quote, {v for v in graph if not graph[v]}.difference(*graph.values()))
    return f"its {len(graph)}-node graph" if parts[30:] else "{" + "; ".join(sorted(parts)) + "}"


def without_repeats(items: list[tuple[str, Any]]) -> dict[str, Any]:
    return dict(zip(names([key for key, _ in items]), (value for _, value in items), strict=True))


def verify_json(content: str | bytes) -> tuple[bool, str]:
    """Whether a certificate is valid; and what it proves, or why it does not."""
    try:
        return True, check(json.loads(content, object_pairs_hook=without_repeats))
    except InvalidError as error:
        return False, str(error)
    except Exception as error:  # whatever goes wrong, nothing was proved
        return False, f"malformed ({type(error).__name__}: {error})"


def main(paths: list[str]) -> int:
    status = 0 if paths else 2
    for path in paths:
        try:
            with open(path, "rb") as file:
                valid, text = verify_json(file.read())
        except OSError as error:
            valid, text = False, str(error)
        print(f"{path}: {'proved' if valid else 'INVALID'}: {text}")
        status = status if valid else 1
    if not paths:
        print("usage: python verifier.py CERTIFICATE ...", file=sys.stderr)
    return status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
