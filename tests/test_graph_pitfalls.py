"""Small inputs on which similar tools have gone wrong, through the command."""

import pytest

import dagproof as dp

COLLIDER = "a -> c <- b; c -> d -> e"


def test_overlapping_sets(run):
    assert run("entails", "a -> b", "a _||_ b | a").refused("a is in two parts")


@pytest.mark.parametrize(
    ("graph", "cause"),
    [("a -> c", "unknown variable b"), ("a -> b -> a", "a -> b -> a"), ("a -> a; b", "a -> a")],
)
def test_unknown_names_cycles_and_loops(run, graph, cause):
    assert run("entails", graph, "a _||_ b").refused(cause)


def test_a_colliders_descendant(run):
    assert run("entails", COLLIDER, "a _||_ b", "--json").json["entailed"] is True
    answer = run("entails", COLLIDER, "a _||_ b | e", "--json")
    assert (answer.status, answer.json["entailed"], answer.json["path"]) == (0, False, [*"acb"])


def test_no_statement_is_missing_from_a_list(run):
    answer = run("independencies", "a -> b -> c -> d", "--json").json
    assert answer["count"] == len(answer["statements"]) == 7


@pytest.mark.parametrize(("kind", "count"), [("elementary", 11_520), ("all", 465_751)])
def test_a_list_that_explodes_is_counted_first(run, kind, count):
    graph = "; ".join("abcdefghij")
    assert run("independencies", graph, "--kind", kind, "--count", "--json").json["count"] == count
    assert str(next(iter(dp.independencies(graph, kind=kind)))) == "a _||_ b"


def test_no_unsound_inference():
    assert "a _||_ b" not in dp.IndependenceModel.of("abcd", ["a _||_ b | c", "b _||_ d"]).closure()


def test_a_colliders_centre_matters(run):
    answer = run("equivalence", "n -> p -> m; n -> q -> m", "n <- p <- m; n <- q <- m", "--json")
    assert answer.json["relation"] == "incomparable"


def test_orientation_is_propagated(run):
    answer = run("equivalence", COLLIDER, "--json").json
    assert (len(answer["cpdag"]["directed"]), answer["cpdag"]["undirected"]) == (4, [])


@pytest.mark.parametrize("command", ["equivalence", "independencies", "draw"])
def test_an_undirected_four_cycle_is_no_cpdag(run, command):
    assert run(command, "a -- b -- c -- d -- a").refused("CPDAG")


def test_the_members_of_a_class(run):
    answer = run("equivalence", "a -- b -- c -- d", "--members", "--json").json
    assert answer["size"] == len({str(member) for member in answer["members"]}) == 4
