"""Put the lab's functions in place of a reader's faulty ones, for a while."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import partial, wraps
from typing import Any

import numpy as np

from logitlab.checker.find import Candidate
from logitlab.checker.guesses import bindings
from logitlab.checker.judge import Trial
from logitlab.checker.specs import SPECS


class NoStandIn(Exception):
    """Raised in place of a wrong function that is not laid out as the lab's is."""


@contextmanager
def mended(
    caller: Candidate, everyone: list[Candidate], faulty: Mapping[Candidate, Trial]
) -> Iterator[dict[Candidate, None]]:
    """Yields the faulty functions that get called, in order."""
    called: dict[Candidate, None] = {}

    def stand_in(c: Candidate) -> Callable[..., Any] | None:
        binding = next(iter(bindings(c)), None)
        like_ours = binding and (binding.strict or c.role == "sigmoid")
        if not like_ours or c.role == "logistic_regression":
            binding = None

        @wraps(c.function)  # so that a method still shows which attributes it sets
        def replacement(*args: Any, **kwargs: Any) -> Any:
            called[c] = None
            if not binding:
                raise NoStandIn(c.name)
            return SPECS[c.role].reference(
                *map(np.asarray, binding.meant(args, kwargs))
            )

        return (
            replacement if binding or faulty[c].finding.verdict != "fragile" else None
        )

    with ExitStack() as undo:
        for c in faulty:
            if c.function is not caller.function and (new := stand_in(c)):
                for assign, old in _references(c, everyone):
                    wrapped = isinstance(old, staticmethod | classmethod)
                    assign(type(old)(new) if wrapped else new)
                    undo.callback(assign, old)
        yield called


def _references(target: Candidate, callers: list[Candidate]) -> list[tuple[Any, Any]]:
    """A setter, and the value, of each variable through which it can be reached."""
    if target.owner:
        member = inspect.getattr_static(target.owner, target.attribute)
        return [(partial(setattr, target.owner, target.attribute), member)]
    setters: list[Any] = []
    for caller in callers:
        aliases = (name for name, it in caller.scope.items() if it is target.function)
        setters += (partial(caller.scope.__setitem__, name) for name in aliases)
        for cell in getattr(inspect.unwrap(caller.function), "__closure__", None) or ():
            with suppress(ValueError):  # a variable that has not been assigned yet
                if cell.cell_contents is target.function:
                    setters.append(partial(setattr, cell, "cell_contents"))
    return [(setter, target.function) for setter in setters]
