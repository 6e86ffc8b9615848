"""One way to read a function, so that it takes and answers in the lab's terms."""

import warnings
from collections import defaultdict
from collections.abc import Set
from copy import copy
from typing import Any, NamedTuple

import numpy as np

from logitlab.checker import names
from logitlab.checker.answers import ALLOWANCES, Parts, Pick, labs_pick, parts_of
from logitlab.checker.binding import Binding
from logitlab.checker.calling import describe, reseed, show
from logitlab.checker.layouts import COLUMN, FLAT, LAST, ROWS, Layout
from logitlab.checker.specs import FITS, GRADIENT, LOSS, SPECS, Spec, with_features
from logitlab.core import sigmoid

KEPT = "local "  # before the name of a variable that is not handed back
_SETTINGS = {"n": 2, "d": 2, "batch": 10, "lr": 1.0, "iters": 1, "tol": 1e-9}
_NOT_THE_KIND = "This is not the kind of answer wanted."


class Fault(Exception):
    """A call gave no numbers to compare. `error` is what it raised, if anything."""

    def __init__(self, got: str, cause: str, error: BaseException | None = None):
        super().__init__(got)
        self.got, self.cause, self.error = got, cause, error


class Reading(NamedTuple):
    binding: Binding
    layout: Layout
    pick: Pick
    allowance: str = ""
    penalised: bool = False  # it has a fixed penalty, which we measure and subtract
    penalty: float = 0  # the strength to ask for, if it takes one

    @property
    def spec(self) -> Spec:
        role = self.binding.candidate.role
        if self.binding.strict or "X" not in SPECS[role].inputs:
            return SPECS[role]
        return with_features(role, 1 if self.layout.single else 2)  # much code needs 2

    def __call__(self, *args: Any) -> tuple[np.ndarray, str]:
        """The answer in the lab's terms, and the first warning."""
        parts, warning = self.run(args)
        return self.answer(parts, args), warning

    def laid_out(self, **changes: Any) -> "Reading":
        return self._replace(layout=self.layout._replace(**changes))

    def accepts(self, args: tuple[Any, ...]) -> bool:
        """False if these include a threshold that the function has no use for."""
        cuts = "threshold" in self.binding.arguments.values()
        return cuts or "threshold" not in self.spec.inputs.split()[: len(args)]

    def _lab_values(self, args: tuple[Any, ...]) -> dict[str, Any]:
        """The arguments by meaning, with what follows from them."""
        lab = dict(zip(self.spec.inputs.split(), map(copy, args), strict=False))
        if "X" in lab:
            n, width = lab["X"].shape
            lab = {"n": n, "w": np.zeros(width), "y": np.arange(n) % 2} | lab
            lab["z"] = lab["X"] @ lab["w"]
            lab["p"] = sigmoid(lab["z"])
        if "w" in lab:
            lab["b"] = lab["w"][0].item()
        return lab

    def _values(self, args: tuple[Any, ...]) -> dict[str, Any]:
        """All that the function may be given, by meaning, laid out as it wants."""
        values = self.layout.arrange(self._lab_values(args))
        if self.spec.name in FITS:
            values["threshold"] = 1e-9  # which to a fit can only be a tolerance
        # What a function or its constructor may require, where the lab does not say.
        data = {"X": np.eye(2), "y": np.arange(2), "w": np.zeros(2), "b": 0}
        settings = _SETTINGS | {"flag": True, "other": 1, "penalty": self.penalty}
        values["mapping"] = defaultdict(lambda: 1)
        if "rng" in self.binding.takes:
            values["rng"] = np.random.default_rng(0)
        return data | settings | values

    def run(self, args: tuple[Any, ...]) -> tuple[Parts, str]:
        """Call it. Returns every array that it gave or set, and the first warning."""
        reseed()
        values = self._values(args)
        before = {
            m: copy(v) for m, v in values.items() if isinstance(v, np.ndarray | list)
        }
        with (
            warnings.catch_warnings(record=True) as caught,
            np.errstate(all="warn", under="ignore"),
        ):
            warnings.simplefilter("always", RuntimeWarning)
            try:
                result, attributes, variables = self._call(values, before.keys())
            except (Exception, SystemExit) as error:
                cause = "It stopped without an answer."
                if self.binding.strict:
                    cause += f" {self.spec.task} {self.spec.terms}"
                raise Fault(describe(error), cause.strip(), error) from None
        parts = dict(parts_of(result, "result"))
        for name, m in (self.binding.state | self.binding.arguments).items():
            if m in before and not np.array_equal(values[m], before[m]):
                # sigmoid(x) may overwrite its scores; the lab's sigmoid(z) may not.
                if self.binding.strict and (m != "z" or name == "z"):
                    raise Fault(
                        f"{name} = {show(values[m])} after the call",
                        f"{name} is changed in place, so the caller's array is spoilt. "
                        "Look for -=, *=, /= or an assignment to its elements.",
                    )
                if m == "w":  # updated in place
                    parts |= parts_of(values[m], name)
        if self.spec.name in FITS or result is None:
            for name, value in attributes.items():
                parts |= parts_of(value, name)
        unanswered = not any(1 < part.size < 4 for part in parts.values())
        if self.spec.name in FITS and unanswered and not self.binding.strict:
            for name in variables:
                if names.plain_meaning(name) in ("w", "b"):
                    parts |= parts_of(variables[name], f"{KEPT}{name}")
        if not parts and result is None:
            raise Fault("None", "It returns nothing. Is the return missing?")
        if not parts:
            raise Fault(show(result), f"{_NOT_THE_KIND} {self.spec.task}")
        return parts, str(caught[0].message) if caught else ""

    def _call(self, values: dict[str, Any], arrays: Set[str]) -> tuple[Any, ...]:
        if self.layout.holder == ROWS:
            data = (arrays & {*self.binding.arguments.values()}) - {"w"}
            rows = zip(*([(m, row) for row in values[m]] for m in data), strict=True)
            results = np.array([self.binding.call(values | dict(r))[0] for r in rows])
            if self.spec.name in (LOSS, GRADIENT):
                return results.mean(0), {}, {}
            return tuple(results.T) if results.ndim == 2 else results, {}, {}
        return self.binding.call(values)

    def answer(self, parts: Parts, args: tuple[Any, ...]) -> np.ndarray:
        """What the picked parts say, in the lab's terms."""
        if not {*self.pick} <= parts.keys():
            raise Fault(show([*parts.values()]), f"{_NOT_THE_KIND} {self.spec.task}")
        value, free = parts[self.pick[0]], not self.binding.strict
        if len(self.pick) == 2:
            value = np.concatenate([parts[label].ravel() for label in self.pick])
        elif free or (self.layout.w_shape == COLUMN and value.ndim == 2):
            value = value.squeeze()
        weights = free and self.spec.name in (GRADIENT, *FITS) and value.ndim == 1
        if weights and self.layout.bias == LAST:
            value = np.roll(value, 1)
        if self.allowance:
            to_lab = ALLOWANCES[self.spec.name][self.allowance]
            value = np.asarray(to_lab(value, **self._lab_values(args)))
        return value - self._fixed_penalty(*args) if self.penalised else value

    def _fixed_penalty(self, X: np.ndarray, y: np.ndarray, w: np.ndarray) -> Any:
        """With no features and the other labels, only a penalty is as it was."""
        blank = X * (np.arange(len(w)) == 0), 1 - y, w
        extra = self._replace(penalised=False)(*blank)[0] - self.spec.reference(*blank)
        inwards = np.sum(extra * w if extra.ndim else extra) > 0
        return extra if inwards and w.any() else 0

    def given(self, args: tuple[Any, ...]) -> str:
        """What the function was given, under its own names."""
        values, shown = self._values(args), set(self._lab_values(args))
        if self.penalty:
            shown.add("penalty")
        return "\n".join(
            f"{name} = {show(values[meaning], 7)}"
            for name, meaning in self.binding.meanings.items()
            if meaning in shown
        )

    def __str__(self) -> str:
        """How it was read, unless that is just as the lab has it."""
        b, free = self.binding, not self.binding.strict
        if self.spec.name == "sigmoid" and self.layout.y_shape != FLAT:
            return "sigmoid(z); z in two dimensions"
        lab_pick = self.pick == labs_pick(b)
        has_a_bias = self.spec.name != "sigmoid" and bool(b.takes & {"X", "x1"})
        remarks = {
            self.layout.bias: free and has_a_bias,
            **self.layout.remarks(),
            f"with {', '.join(sorted(b.state))} set": bool(b.state),
            f"the answer in {' and '.join(self.pick[::-1])}": not lab_pick,
        }
        said = [remark for remark, applies in remarks.items() if applies]
        call = f"{self.spec.name}({', '.join(b.arguments.values())})"
        return "; ".join([call, *said]) if free or said else ""
