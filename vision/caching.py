"""A cache for work on large things, which `lru_cache` would keep alive."""

from collections.abc import Callable
from functools import wraps
from typing import Any, ParamSpec, TypeVar
from weakref import WeakKeyDictionary

P = ParamSpec("P")
T = TypeVar("T")


def once_while_alive(work: Callable[P, T]) -> Callable[P, T]:
    """Keeps each result for as long as the first argument lives. Pass arguments by position."""
    results: WeakKeyDictionary[Any, dict[tuple[object, ...], T]] = WeakKeyDictionary()

    @wraps(work)
    def remembered(*args: P.args, **kwargs: P.kwargs) -> T:
        known, others = results.setdefault(args[0], {}), (*args[1:], *kwargs.items())
        if others not in known:
            known[others] = work(*args, **kwargs)
        return known[others]

    return remembered
