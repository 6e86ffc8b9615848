"""The verdict on one function, read one way, against the lab's exact answers."""

from functools import partial
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from logitlab.checker.calling import show
from logitlab.checker.layouts import APART
from logitlab.checker.mistakes import MISTAKES, cuts, ignored_setting
from logitlab.checker.reading import KEPT, Fault, Reading
from logitlab.checker.report import Finding, Verdict
from logitlab.checker.specs import (
    CLIP,
    FITS,
    GRADIENT,
    LOSS,
    Case,
    Model,
    Spec,
    resized,
)
from logitlab.core import sigmoid

Answers = list[tuple[Case, np.ndarray]]
UNNAMED = "Not a mistake that the checker has a name for."
ONLY_WARNS = "since exp overflows, and warns, at a huge score"
_OVERFLOWS = "It overflows, or takes the log of 0, when a score is large."
_WHOLE = "Whole numbers break it: an array made like its input can hold no fractions."


class Trial(NamedTuple):
    """A finding, with the reading that led to it and any exception on the way."""

    finding: Finding
    reading: Reading | None = None
    error: BaseException | None = None
    named: bool = False  # a known mistake predicts its answers, which is hardly chance
    doubtful: bool = False  # its answer is roughly right, or we may have missed it

    @property
    def sound(self) -> bool:
        return self.finding.verdict in ("right", "fragile")

    @property
    def wrong(self) -> bool:
        return self.finding.verdict == "wrong"

    @property
    def unwritten(self) -> bool:
        return isinstance(self.error, NotImplementedError)

    def saying(self, **changes: Any) -> "Trial":
        return self._replace(finding=self.finding._replace(**changes))


def agrees(got: np.ndarray, expected: Any, case: Case) -> bool:
    return got.shape == np.shape(expected) and np.allclose(got, expected, *case[1:])


def roughly(got: np.ndarray, expected: Any) -> bool:
    """Whether they differ by no more than rounding, an epsilon or a tiny penalty."""
    return agrees(got, expected, Case((), rtol=0.01, atol=0.002))


def judge(reading: Reading) -> Trial:
    spec = reading.spec
    cases = [c for c in spec.ordinary if reading.accepts(c.args)]
    if spec.name in (LOSS, GRADIENT) and not reading.binding.strict:
        cases.insert(0, spec.probe)  # clearer evidence than a table that we widen
    for case in cases:
        try:
            got, _ = reading(*case.args)
        except Fault as fault:
            return verdict(reading, "wrong", fault.cause, case, fault)
        if agrees(got, spec.reference(*case.args), case):
            continue
        if spec.name in FITS and case is cases[-1] and _settled(reading, case, got):
            return verdict(reading, "right", note="but it stops early, near the bottom")
        if spec.name == LOSS and _is_an_epsilon(reading, case, got):
            continue
        seen = [(c, _ask(reading, *c.args)) for c in (case, *cases[:2], spec.probe)]
        known = _known_mistake(reading, seen + _on_a_wider_table(reading))
        cause = known or _symptom(spec, seen)
        return verdict(reading, "wrong", cause, case, got, named=bool(known))
    trials = (_on_extreme_input(reading, case) for case in spec.extreme)
    return next(filter(None, trials), None) or verdict(reading, "right")


def _on_extreme_input(reading: Reading, case: Case) -> Trial | None:
    spec, whole = reading.spec, np.asarray(case.args[-1]).dtype.kind == "i"
    from_p = "p" in reading.binding.takes
    remedy = "Clip p, to keep it from 0 and 1." if from_p else spec.remedy
    cause = _WHOLE if whole and spec.name not in FITS else f"{_OVERFLOWS} {remedy}"
    try:
        got, warning = reading(*case.args)
    except Fault as fault:  # the math module raises where NumPy warns
        return verdict(reading, "fragile", cause, case, fault)
    expected, finite = spec.reference(*case.args), np.isfinite(got).all()
    # From p, no loss can do better than to stay finite.
    if agrees(got, expected, case) or (finite and from_p):
        return verdict(reading, "fragile", cause, note=ONLY_WARNS) if warning else None
    if finite and cause != _WHOLE:
        beyond_a_clip = np.abs(got - expected).max() > CLIP
        if spec.name == "sigmoid" and beyond_a_clip and not warning:
            return verdict(reading, "wrong", f"{UNNAMED} {spec.task}", case, got)
        cause = f"An epsilon or a clip caps it. {spec.remedy}"
    return verdict(reading, "fragile", cause, case, got)


def _settled(reading: Reading, case: Case, got: np.ndarray) -> bool:
    X, y, lr, steps = case.args
    early, last = (reading.spec.reference(X, y, lr, n) for n in (30, steps))
    return bool(np.linalg.norm(got - last) < np.linalg.norm(early - last))


def _is_an_epsilon(reading: Reading, case: Case, got: np.ndarray) -> bool:
    """Whether the loss adds a little to p, as measured where p is 0."""
    X, y, w = case.args
    p = np.where(y, sigmoid(X @ w), sigmoid(-X @ w))
    epsilon = np.exp(-_ask(reading, *reading.spec.extreme[0].args))
    return agrees(got, -np.mean(np.log(p + epsilon.mean())), case)


def _ask(reading: Reading, *args: Any) -> np.ndarray:
    try:
        return reading(*args)[0] if reading.accepts(args) else np.array(np.nan)
    except Fault:
        return np.array(np.nan)  # which agrees with no model


def _on_a_wider_table(reading: Reading) -> Answers:
    """With two features, a division by 2 would pass for one by their number."""
    spec = reading.spec
    if spec.name not in (LOSS, GRADIENT):
        return []
    case = Case(resized(spec.name, spec.probe.args, 3))
    got = _ask(reading, *case.args)
    fits = got.shape == np.shape(spec.reference(*case.args)) and np.isfinite(got).all()
    return [(case, got)] if fits else []


def _explains(model: Model, seen: Answers, rtol: float) -> bool:
    return all(agrees(got, model(*c.args), c._replace(rtol=rtol)) for c, got in seen)


def _known_mistake(reading: Reading, seen: Answers) -> str:
    role = reading.spec.name
    ask = partial(_ask, reading)
    measured = cuts(ask, len(seen[0][0].args[1]) - 1) if role == "predict" else ()
    for cause, model in chain(MISTAKES[role], measured):
        if _explains(model, seen, 1e-3):  # loosely, as it may come with an epsilon
            return cause
    return ignored_setting(role, ask) if role in FITS else ""


def _symptom(spec: Spec, seen: Answers) -> str:
    case, got = seen[0]
    expected = np.asarray(spec.reference(*case.args))
    if got.shape != expected.shape:
        shapes = (
            f"shape {a.shape}" if a.ndim else "one number" for a in (got, expected)
        )
        return "The wrong shape: {}, where {} belongs. {}".format(*shapes, spec.task)
    if not np.isfinite(got).all():
        return f"{UNNAMED} It is not finite: look for a division by 0, or a log of 0."
    factor = got.sum() / expected.sum()
    scaled = _explains(lambda *args: factor * spec.reference(*args), seen, 1e-5)
    if scaled and factor not in (0, 1):
        return f"Off by a factor: {factor:.6g} times the right answer."
    if all(roughly(got, spec.reference(*case.args)) for case, got in seen):
        return f"{UNNAMED} It is close: is something rounded, such as 2.718 for e?"
    return f"{UNNAMED} {spec.task}"


def verdict(
    reading: Reading,
    outcome: Verdict,
    cause: str = "",
    case: Case | None = None,
    got: np.ndarray | Fault | None = None,
    note: str = "",
    named: bool = False,
) -> Trial:
    """A trial's result, with the evidence of `case` if there is one."""
    spec, name = reading.spec, reading.binding.candidate.name
    notes = [note, reading.allowance, "with a penalty" if reading.penalised else ""]
    notes += (loan.note for loan in reading.binding.candidate.loans)
    if reading.layout.single:
        notes.append("for a single feature")
    if reading.pick[-1].startswith(KEPT):
        notes.append("but it does not return its weights")
    finding = Finding(name, spec.name, outcome, cause, str(reading))
    finding = finding._replace(notes=tuple(filter(None, notes)))
    doubtful = False
    if case:
        expected = spec.reference(*case.args)
        doubtful = not isinstance(got, np.ndarray) or roughly(got, expected)
        # Show as many digits as it takes to see a difference.
        digits = next((n for n in range(4, 18) if show(got, n) != show(expected, n)), 4)
        shown = show(expected, digits)
        if reading.layout.bias == APART and spec.name in (GRADIENT, *FITS):
            shown += ", with the bias first"
        finding = finding._replace(
            input=reading.given(case.args),
            expected=shown,
            got=got.got if isinstance(got, Fault) else show(got, digits),
        )
    if cause and outcome != "unchecked":
        finding = finding._replace(reread=spec.chapter)
    error = got.error if isinstance(got, Fault) else None
    return Trial(finding, reading, error, named, doubtful)
