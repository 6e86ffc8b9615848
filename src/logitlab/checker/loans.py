"""Lend a function what it had on its author's machine, and lacks on this one."""

import ast
import math
import re
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np

from logitlab import core
from logitlab.checker import names

UNPACK = "__unpack__"  # a file's way to treat an array of one number as that number
RETIRED = {
    "mat": np.asmatrix, "asscalar": lambda a: a.item(), "alen": len, "math": math,
    "asfarray": lambda a, dtype=float: np.asarray(a, dtype), "row_stack": np.vstack,
    "float": float, "float_": np.float64, "int": int, "bool": bool, "object": object,
    "product": np.prod, "round_": np.round, "in1d": np.isin, "rank": np.ndim,
    "cumproduct": np.cumprod, "trapz": lambda *a, **k: np.trapezoid(*a, **k),
    "Inf": np.inf, "Infinity": np.inf, "infty": np.inf, "NaN": np.nan,
}  # fmt: skip
_NUMPY_LIKE = "np", "anp", "jnp", "cp"  # as autograd, JAX and CuPy are imported
_MISSING = re.compile(r"`np\.(\w+)` was removed|'numpy' has no attribute '(\w+)'")
_NOT_A_SCALAR = re.compile("0-dimensional arrays|array element with a sequence")
_OF_A_SCALAR = re.compile(r"float|int|math\.\w+|exp|log")


class Loan(NamedTuple):
    scope: dict[str, Any]
    name: str
    thing: Any
    note: str = ""

    @contextmanager
    def made(self) -> Iterator[None]:
        before = {self.name: self.scope[self.name]} if self.name in self.scope else {}
        self.scope[self.name] = self.thing
        try:
            yield
        finally:
            self.scope.pop(self.name, None)
            self.scope.update(before)


def loan_for(error: BaseException, role: str) -> Loan | None:
    """What may get a function of this role past this error."""
    *_, (frame, _) = traceback.walk_tb(error.__traceback__)
    scope = frame.f_globals
    if _NOT_A_SCALAR.search(str(error)) and UNPACK in scope:
        note = "on an older NumPy, which took an array of one number for a number"
        return Loan(scope, UNPACK, _unpack, note)
    if missing := _MISSING.search(str(error)):
        scope, name = vars(np), missing[1] or missing[2]
    elif isinstance(error, NameError):
        name = str(error.name)
    else:
        return None
    if name in RETIRED:
        return Loan(scope, name, RETIRED[name], f"on an older NumPy, which had {name}")
    if names.role(name) == "sigmoid" and role != "sigmoid":  # or we would check ours
        return Loan(scope, name, core.sigmoid, f"if the missing {name} is right")
    thing = np if name in _NUMPY_LIKE else vars(np).get(name)
    note = f"with NumPy for the missing {name}"
    return None if thing is None else Loan(scope, name, thing, note)


def with_unpacking(tree: ast.Module) -> ast.Module:
    """Mark where NumPy once turned an array into a number: float(a), b[i] = a."""

    def marked(value: ast.expr) -> ast.expr:
        return ast.Call(ast.Name(UNPACK, ast.Load()), [value], [])

    for node in list(ast.walk(tree)):
        match node:
            case ast.Assign(targets=[ast.Subscript()]) | ast.AugAssign(ast.Subscript()):
                node.value = marked(node.value)
            case ast.Call(called, [a]) if _OF_A_SCALAR.fullmatch(ast.unparse(called)):
                node.args = [marked(a)]
    return tree


def _unpack(value: Any) -> Any:
    return value.item() if isinstance(value, np.ndarray) and value.size == 1 else value
