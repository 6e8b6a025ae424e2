import dagproof as dp


@dp.forall(dp.pairs(dp.dags), up_to=4)
def test_same_skeleton(g, h):
    dp.assume(g.skeleton() == h.skeleton())
    assert g.independencies() == h.independencies()
