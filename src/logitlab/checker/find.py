"""Which of a reader's functions and methods may stand for which of the lab's."""

import inspect
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from logitlab.checker import names
from logitlab.checker.loans import Loan
from logitlab.checker.outline import OUTLINE, Outline, methods, parameters, reach
from logitlab.checker.specs import FIT, GRADIENT, LOSS, SPECS

_SIGMOID = re.compile("sigm|^exp|^e$|tanh|logistic|logaddexp", re.I)
_LOG = re.compile("^(x?log|ln$|softplus)")
# Signs of several classes, of another library's arrays, or of an error that is hidden.
_FOREIGN = re.compile("softmax|^(torch|tf|jnp|cp|Exception)$", re.I)
_VARIANTS = "weighted focal categorical negative_gradient"


@dataclass(frozen=True, eq=False)
class Candidate:
    name: str  # Model.fit, for a method
    role: str
    function: Callable[..., Any]
    owner: type | None
    attribute: str  # its name in the owner, which Python mangles if it is private
    claimed: bool  # by its name; if not, only its behaviour can show the role
    logistic: bool = False  # if not, other answers may be another model's
    loans: tuple[Loan, ...] = ()

    @property
    def is_wrapper(self) -> bool:
        """Whether it is what an unchecked verdict asks the reader to write."""
        lab = SPECS[self.role].required
        return self.name == f"my_{self.role}" and list(self.parameters) == lab

    @property
    def is_called(self) -> bool:
        """Whether its file names it anywhere but in its definition."""
        return self.outline.words[self.attribute] > 1

    @cached_property
    def scope(self) -> dict[str, Any]:
        return getattr(inspect.unwrap(self.function), "__globals__", {})

    @cached_property
    def used(self) -> set[str]:
        return reach(self.function, self.owner)

    @cached_property
    def outline(self) -> Outline:
        without_a_file = Outline({*self.scope}, words=Counter(self.used))
        return self.scope.get(OUTLINE) or without_a_file

    @cached_property
    def made_with(self) -> dict[str, inspect.Parameter]:
        return parameters(self.owner) if self.owner else {}

    @cached_property
    def parameters(self) -> dict[str, inspect.Parameter]:
        """Without self. A ufunc, or one of *args, is taken to have the lab's."""
        found = parameters(self.function)
        if self.owner:
            member = inspect.getattr_static(self.owner, self.attribute)
            first = 0 if isinstance(member, staticmethod) else 1
            return dict(list(found.items())[first:])
        if self.name in SPECS and not found and _takes_any(self.function):
            kind = inspect.Parameter.POSITIONAL_ONLY
            return {n: inspect.Parameter(n, kind) for n in SPECS[self.role].required}
        return found


def _takes_any(function: Any) -> bool:
    return not inspect.isfunction(function) or "*" in str(inspect.signature(function))


def find(things: Mapping[str, Any], asked: bool = False) -> list[Candidate]:
    """Every pairing of function and role that is worth a try, in the lab's order.

    If `asked`, the reader chose these things, so none is taken for a mere helper.
    """
    found = [c for item in things.items() for c in _candidates(*item, asked)]
    found = [replace(c, logistic=_is_logistic(c, found)) for c in found]
    return sorted(found, key=lambda c: list(SPECS).index(c.role))


def _candidates(name: str, thing: Any, asked: bool) -> Iterator[Candidate]:
    owner, members = None, {name: thing}
    if isinstance(thing, type):
        owner, members = thing, methods(thing)
        if names.roles(name) == () and not names.has(name, "logistic"):
            return  # a class for something else, such as LinearRegression
    for key, function in members.items():
        short = names.unmangled(key)
        if short.endswith("__") or getattr(function, "__isabstractmethod__", False):
            continue
        title = f"{name}.{short}" if owner else name
        used = map(names.unmangled, reach(function, owner))
        mathematical = any(_SIGMOID.search(n) or _LOG.match(n) for n in used)
        roles = _claims(short, set(parameters(function)), mathematical, asked)
        claim = roles[0] if roles else None
        if (roles is None and mathematical) or (asked and not owner and not roles):
            roles = ("sigmoid", LOSS, GRADIENT, FIT, "boundary_x2")
        for role in roles or ():
            found = Candidate(title, role, function, owner, key, role == claim)
            if role != "sigmoid" or found.claimed or len(found.parameters) < 2:
                yield found


def _claims(
    name: str, own: set[str], mathematical: bool, asked: bool
) -> tuple[str, ...] | None:
    """As `names.roles`, but in the light of its parameters."""
    roles, meanings = names.roles(name), set(map(names.meaning, own))
    lab_name = name.removeprefix("my_")
    if lab_name == "logistic_regression" and not (asked or {"lr", "epochs"} <= own):
        return (FIT,)  # too common a name to mean the lab's, by itself
    if lab_name in SPECS:
        return (lab_name,)
    if roles != () and mathematical and {"lr", "iters"} <= meanings:
        return (FIT,)  # whatever it is called
    one_update = "iters" not in meanings and meanings & {"w", "p"}
    return (FIT,) if roles == (FIT, GRADIENT) and not one_update else roles


def _is_logistic(c: Candidate, found: list[Candidate]) -> bool:
    """Whether it is meant for two-class logistic regression, on NumPy's arrays."""
    used = c.used
    near = [o for o in found if o.claimed and o.owner in (c.owner, None)]
    has_sigmoid = any(other.role == "sigmoid" for other in near)
    beside = () if has_sigmoid else dir(c.owner) if c.owner else c.scope
    if any(map(_FOREIGN.search, [*used, *beside])) or names.has(c.name, _VARIANTS):
        return False
    if c.role == LOSS:
        return any(map(_LOG.search, used))
    if c.role in ("sigmoid", "boundary_x2") or any(map(_SIGMOID.search, used)):
        return c.role not in ("mse_gradient", "gradient_descent_fit")
    # It uses no sigmoid. That is a slip only if it cannot be for a linear model.
    if c.role == "predict":
        if "threshold" in map(names.meaning, c.parameters):
            return True
        if any(c.attribute in o.used for o in near):
            return False  # it may give scores to its caller
    elif names.has(c.name, "logistic"):
        return True
    rivals = [o for o in found if o.claimed and o.role == c.role and o is not c]
    losses = (o for o in found if o.claimed and o.role == LOSS)
    rivals += (o for o in losses if not any(map(_LOG.search, o.used)))  # squared error
    return has_sigmoid and not rivals and c.role in (GRADIENT, FIT, "predict")
