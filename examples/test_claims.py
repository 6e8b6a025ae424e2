"""Claims about DAGs, some true and some false. Run them with pytest or with `dagproof check`."""

from itertools import combinations

import dagproof as dp


@dp.forall(dp.dags, up_to=4)
def test_nodes_are_separable_exactly_when_not_adjacent(g):
    """What the first phase of the PC algorithm rests on."""
    model = g.independencies()
    for a, b in combinations(g.nodes, 2):
        assert g.adjacent(a, b) == (not list(model.separating_sets(a, b)))


@dp.forall(dp.shapes, up_to=5)
def test_a_collider_is_in_no_set_that_separates_its_parents(g):
    """What the second phase of PC rests on."""
    dp.assume(g.v_structures())
    model = g.independencies()
    for a, collider, b in g.v_structures():
        assert all(collider not in given for given in model.separating_sets(a, b))


@dp.forall(dp.shapes, up_to=5)
def test_local_markov_statements_are_entailed(g):
    assert all(g.entails(statement) for statement in g.local_statements())


@dp.forall(dp.pairs(dp.shapes), up_to=4)
def test_verma_pearl(g, h):
    """Markov equivalent means the same skeleton and v-structures."""
    alike = g.skeleton() == h.skeleton() and g.v_structures() == h.v_structures()
    assert alike == (g.independencies() == h.independencies())


@dp.forall(dp.shapes, up_to=5)
def test_a_reversal_keeps_the_class_exactly_when_the_edge_is_covered(g):
    """Chickering's covered edges."""
    for a, b in g.edges:
        if not any(b in g.descendants(child) for child in g.children(a)):  # else a cycle
            h = dp.Dag({*g.edges, (b, a)} - {(a, b)}, g.nodes)
            assert (h in g.cpdag()) == (g.parents(b) == g.parents(a) | {a})


@dp.forall(dp.classes, up_to=4)
def test_an_edge_is_directed_exactly_when_all_members_agree(c):
    assert set(c.directed) == set.intersection(*(set(g.edges) for g in c.members()))


@dp.forall(dp.shapes, dp.statements, up_to=4)
def test_composition(g, s):
    """Unlike independence in a distribution, d-separation of sets goes pair by pair."""
    by_pairs = all(g.entails(dp.Statement(a, b, s.given)) for a in s.left for b in s.right)
    assert g.entails(s) == by_pairs


@dp.forall(dp.shapes, dp.statements, up_to=4)
def test_weak_transitivity(g, s):
    """If a further node leaves two sets separated, it is separated from one of them."""
    dp.assume(g.entails(s))
    for v in set(g.nodes) - set(s.variables):
        if g.entails(dp.Statement(s.left, s.right, [*s.given, v])):
            assert any(g.entails(dp.Statement(side, v, s.given)) for side in (s.left, s.right))


@dp.forall(dp.pairs(dp.dags), up_to=4, expected="refuted")
def test_the_same_skeleton_means_equivalent(g, h):
    dp.assume(g.skeleton() == h.skeleton())
    assert g.independencies() == h.independencies()


@dp.forall(dp.dags, dp.statements, up_to=4, expected="refuted")
def test_conditioning_on_more_keeps_a_separation(g, s):
    """True of undirected graphs. In a DAG, a collider opens."""
    dp.assume(g.entails(s))
    for v in sorted(set(g.nodes) - set(s.variables)):
        assert g.entails(dp.Statement(s.left, s.right, [*s.given, v]))


@dp.forall(dp.shapes, up_to=5, expected="refuted")
def test_only_v_structures_are_compelled(g):
    """Meek's rules direct further edges."""
    colliding = {(end, c) for a, c, b in g.v_structures() for end in (a, b)}
    assert set(g.cpdag().directed) == colliding


@dp.forall(dp.shapes, up_to=5, expected="refuted")
def test_adjusting_for_a_pretreatment_variable_is_harmless(g):
    """M-bias: a node that descends from neither can open a path."""
    for a, b in combinations(g.nodes, 2):
        if g.entails(dp.Statement(a, b)):
            for v in sorted(set(g.nodes) - {a, b} - g.descendants(a) - g.descendants(b)):
                assert g.entails(dp.Statement(a, b, v))
