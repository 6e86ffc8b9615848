"""Call a function, given what each of its inputs means."""

import inspect
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from logitlab.checker import names
from logitlab.checker.calling import first_frame
from logitlab.checker.find import Candidate
from logitlab.checker.loans import Loan
from logitlab.checker.outline import parameters
from logitlab.checker.specs import FITS, GRADIENT, LOSS, SPECS

Meanings = dict[str, str]  # by the reader's name, in the terms of names.py
Named = dict[str, Any]
Parameters = Mapping[str, inspect.Parameter]
HELPERS = {"sigmoid", LOSS, GRADIENT}  # a fit may take these functions as arguments


@dataclass(frozen=True, eq=False)
class Binding:
    candidate: Candidate
    arguments: Meanings
    constructor: Meanings
    state: Meanings  # attributes of self, or globals
    sure: bool  # nothing is guessed, and it needs nothing more
    strict: bool = False  # it has the lab's name and parameters

    @property
    def meanings(self) -> Meanings:
        return self.constructor | self.state | self.arguments

    @cached_property
    def takes(self) -> set[str]:
        sources = self.constructor, self.state, self.arguments
        return {meaning for source in sources for meaning in source.values()}

    @property
    def is_known(self) -> bool:
        """Whether it is sure, and left at no setting such as C=1 or kind="l1"."""
        c = self.candidate
        return self.sure and not any(
            (type(p.default) in (int, float, str) and p.default)
            or names.meaning(n) == "penalty"
            for n, p in (c.made_with | c.parameters).items()
            if n not in self.meanings and names.meaning(n) not in ("flag", "tol")
        )

    def call(self, values: Mapping[str, Any]) -> tuple[Any, Named, Named]:
        """Returns the result, the attributes that it set, and its own variables."""
        c, values = self.candidate, dict(values)
        if not self.strict:  # its own default is a choice, and no fault
            values.setdefault("threshold", 0.5)
        for role in self.takes & HELPERS:
            fitting = (f for name, f in c.scope.items() if names.role(name) == role)
            values[role] = next(filter(callable, fitting), None)
        state = {name: values[meaning] for name, meaning in self.state.items()}
        function = c.function
        attributes: Named = {}
        shared = state.keys() & c.outline.assigned
        with ExitStack() as undo:
            for loan in (*c.loans, *(Loan(c.scope, n, state[n]) for n in shared)):
                undo.enter_context(loan.made())
            if c.owner:
                instance = _call(c.owner, c.made_with, self.constructor, values)
                function = getattr(instance, c.attribute)
                attributes = getattr(instance, "__dict__", {})
                attributes.update(state)
            before = {} if c.role in FITS else dict(attributes)
            variables: Named = {}
            if c.role in FITS and not self.strict:  # no other's are ever read
                with first_frame(c.scope) as variables:
                    result = _call(function, c.parameters, self.arguments, values)
            else:
                result = _call(function, c.parameters, self.arguments, values)
            variables.update((name, c.scope[name]) for name in shared)
        own = {f"self.{k}": v for k, v in attributes.items() if v is not before.get(k)}
        return result, own, variables

    def meant(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> list[Any]:
        """A call to the reader's function, as the lab's arguments."""
        c = self.candidate
        if len(parameters(c.function)) > len(c.parameters):
            args = args[1:]  # self
        passed = {name: p.default for name, p in c.parameters.items()}
        passed |= dict(zip(c.parameters, args, strict=False)) | kwargs
        values = {meaning: passed[name] for name, meaning in self.arguments.items()}
        return [values[m] for m in SPECS[c.role].inputs.split() if m in values]


def _call(function: Any, own: Parameters, meanings: Meanings, values: Any) -> Any:
    given = {
        name: values[meaning] for name, meaning in meanings.items() if meaning in values
    }
    args = [
        given.pop(n)
        for n, p in own.items()
        if n in given and p.kind == p.POSITIONAL_ONLY
    ]
    return function(*args, **given)
