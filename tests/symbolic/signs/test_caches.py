"""The caches that know the assumptions. The expected signs are those that each test assumes."""

import copy
import pickle
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from threading import Barrier

import pytest
from sympy import Symbol

from exactbayes.analysis.splitting import in_cases
from exactbayes.errors import CannotTell
from exactbayes.symbolic.cases.assumptions import Assumptions, assuming
from exactbayes.symbolic.conditions import Relation
from exactbayes.symbolic.signs.caches import TableByFacts, cache_by_facts, cached_property_by_facts
from exactbayes.symbolic.signs.facts import assuming_nothing, under
from exactbayes.symbolic.signs.proved import sign

t = Symbol("t")
ABOVE, BELOW = Assumptions.of([Relation(t, ">", 0)]), Assumptions.of([Relation(t, "<", 0)])


def sign_or_none():
    try:
        return sign(t)
    except CannotTell:
        return None


@dataclass(frozen=True)
class Holder:
    calls: list = field(default_factory=list)

    @cached_property_by_facts
    def side(self):
        self.calls.append(None)
        return sign_or_none()


@pytest.fixture(params=["function", "property"])
def cached(request):
    """A cached sign of t, and a list that grows each time that it is computed."""
    holder = Holder()
    if request.param == "property":
        return lambda: holder.side, holder.calls

    @cache_by_facts(maxsize=8)
    def side(_argument, *, _keyword):
        holder.calls.append(None)
        return sign_or_none()

    return lambda: side(1, _keyword=2), holder.calls


def test_a_result_is_computed_once_for_each_set_of_facts(cached):
    side, calls = cached
    for _ in range(3):
        assert side() is None
        with assuming(ABOVE):
            assert side() == 1
            with assuming_nothing():
                assert side() is None
        with assuming(BELOW):
            assert side() == -1
    assert len(calls) == 3


def test_a_cached_sign_opens_its_cases_every_time(cached):
    side, _ = cached
    with assuming(Assumptions()):
        assert side() is None
    for _ in range(2):
        cases = in_cases(lambda: (side(), side()), Assumptions())
        assert {case.condition: case.result for case in cases} == {
            (Relation(t, "<", 0),): (-1, -1),
            (Relation(t, ">", 0),): (1, 1),
            (Relation(t, "=", 0),): (0, 0),
        }


def test_each_thread_gets_the_result_for_its_own_facts(cached):
    side, _ = cached
    barrier = Barrier(2)

    def sides(assumptions):
        with assuming(assumptions):
            seen = set()
            for _ in range(50):
                barrier.wait(timeout=60)
                seen.add(side())
            return seen

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(sides, [ABOVE, BELOW])) == [{1}, {-1}]


@pytest.mark.parametrize("copied", [copy.copy, copy.deepcopy, lambda holder: pickle.loads(pickle.dumps(holder))])
def test_an_object_with_cached_results_can_be_copied_and_pickled(copied):
    holder = Holder()
    with assuming(ABOVE):
        assert holder.side == 1
        twin = copied(holder)
        assert twin.side == 1
    assert twin.side is None


def test_an_override_may_read_the_property_of_its_base():
    class Mirror(Holder):
        @cached_property_by_facts
        def side(self):
            return -super().side

    mirror = Mirror()
    with assuming(ABOVE):
        assert (super(Mirror, mirror).side, mirror.side, mirror.side) == (1, -1, -1)


def test_a_table_belongs_to_its_facts_and_is_bounded():
    table = TableByFacts(maxsize=2)
    with assuming(ABOVE):
        table.store("a", 1)
        assert table.get("a") == 1
        with under(replace(ABOVE.facts(), premises=())):
            assert table.get("a") is None
        table.store("b", 2)
        table.store("c", 3)
        assert (table.get("a"), table.get("c")) == (None, 3)
    assert table.get("c") is None
