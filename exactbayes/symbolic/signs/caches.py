"""Caches for results that depend on the assumptions in force, as any that builds formulas or asks for signs does.

What is true under 0 < p < 1 may be false elsewhere, so each result is kept with the *facts* (the assumptions and what
was deduced from them) that it was computed under, and is served only under those. A `Scope` holds the facts in force.

To *open a case* is to assume one sign for a formula whose sign the facts do not settle, and to leave the other signs
for later runs. A result whose computation opened a case is not kept at all: to serve it would skip the opening of that
case. No lock is held, so two threads may compute the same result.
"""

from collections.abc import Callable, Hashable
from functools import lru_cache, wraps
from typing import Any, Generic, ParamSpec, Self, TypeVar, overload

from exactbayes.symbolic.signs.facts import Scope, current_facts, current_scope

_Arguments = ParamSpec("_Arguments")
_Key = TypeVar("_Key", bound=Hashable)
_Result = TypeVar("_Result")

_RESULTS_PER_OBJECT = 8


def _key_of(scope: Scope) -> Hashable:
    """The cache key of a scope: its facts, and whether an unsettled sign opens a case there or raises an error.

    All scopes that assume nothing and open no case share the key None.
    """
    facts = scope.facts
    opens_cases = scope.open_case is not None
    if opens_cases or facts.premises or facts.whole or facts.substitution:
        return facts, opens_cases
    return None


class _NotToBeKept(Exception):
    """Carries a result past `lru_cache`, which keeps nothing of a call that raises."""

    def __init__(self, result: object) -> None:
        self.result: Any = result


def cache_by_facts(maxsize: int | None) -> Callable[[Callable[_Arguments, _Result]], Callable[_Arguments, _Result]]:
    """`functools.lru_cache`, with the facts in force as a further argument."""

    def decorate(function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
        @lru_cache(maxsize)
        def cached(_scope_key: Hashable, /, *arguments: Any, **keywords: Any) -> _Result:
            facts = current_facts()
            result = function(*arguments, **keywords)
            if current_facts() is not facts:
                raise _NotToBeKept(result)
            return result

        @wraps(function)
        def look_up(*arguments: _Arguments.args, **keywords: _Arguments.kwargs) -> _Result:
            try:
                return cached(_key_of(current_scope()), *arguments, **keywords)  # type: ignore[arg-type]
            except _NotToBeKept as carrier:
                result: _Result = carrier.result
                return result

        return look_up

    return decorate


class _Results(dict[Hashable, Any]):
    """The cached values of one property of one object, by scope. It pickles as empty, since facts cannot be pickled."""

    def __reduce__(self) -> tuple[type[Self], tuple[()]]:
        return type(self), ()


class cached_property_by_facts(Generic[_Result]):
    """`cached_property`, with a value for each of the last few sets of facts that it was read under."""

    def __init__(self, compute: Callable[[Any], _Result]) -> None:
        self._compute = compute
        self.__doc__ = compute.__doc__

    def __set_name__(self, owner: type, name: str) -> None:
        self._entry = f"{owner.__qualname__}.{name}"  # in the object's `__dict__`; an override has another

    @overload
    def __get__(self, instance: None, owner: type | None = None) -> Self: ...

    @overload
    def __get__(self, instance: object, owner: type | None = None) -> _Result: ...

    def __get__(self, instance: object, owner: type | None = None) -> Self | _Result:
        if instance is None:
            return self
        scope = current_scope()
        key, facts = _key_of(scope), scope.facts
        results = instance.__dict__.get(self._entry, {})
        if key in results:
            result: _Result = results[key]
            return result
        result = self._compute(instance)
        if scope.facts is facts:
            # The table is replaced, never changed, since another thread or a copy of the object may hold it.
            recent = [*results.items(), (key, result)][-_RESULTS_PER_OBJECT:]
            instance.__dict__[self._entry] = _Results(recent)
        return result


class TableByFacts(Generic[_Key, _Result]):
    """A cache with explicit `get` and `store`, for code that opens no case and keeps only some of its results.

    Each set of facts has a table of its own, which is emptied when it is full.
    """

    def __init__(self, maxsize: int) -> None:
        self._maxsize = maxsize

    def get(self, key: _Key) -> _Result | None:
        """What was stored for the key under the facts in force, if it is still there."""
        table = current_scope().facts.tables.get(self)
        return None if table is None else table.get(key)

    def store(self, key: _Key, result: _Result) -> None:
        """Keep the result for the key, under the facts in force."""
        table = current_scope().facts.tables.setdefault(self, {})
        if len(table) >= self._maxsize:
            table.clear()
        table[key] = result
