"""What it takes to call a function wrong, when the checker had to guess how to call it.

A failure alone proves nothing, as the guess may be at fault. It takes one of these:

- A known mistake gives exactly its numbers.
- It is right in part, which confirms the guess, and far from right in another part.
- It crashes in a way that no other input would avoid.

Anything else is unchecked. Mend a false verdict by asking for better evidence, and not
by excusing the file that showed it.
"""

from contextlib import suppress

import numpy as np

from logitlab.checker import names, optimum
from logitlab.checker.crashes import is_unavoidable
from logitlab.checker.find import Candidate
from logitlab.checker.judge import Trial, agrees
from logitlab.checker.mistakes import SCORES, SWAPPED
from logitlab.checker.outline import reach
from logitlab.checker.reading import Fault, Reading
from logitlab.checker.specs import FITS, GRADIENT, LOSS, SPECS

_OF_SCORES = "value values score scores logit logits"


def conviction(c: Candidate, failures: list[Trial]) -> Trial | None:
    """The first of these failures that is surely the function's own fault, if any."""
    tried = [(trial, trial.reading) for trial in failures if trial.reading]
    # y == "yes" or y == 0 makes labels of its own, which need not be ours.
    if "==" in reach(c.function, c.owner, "COMPARE_OP") and not c.is_wrapper:
        tried = [(t, r) for t, r in tried if t.error or not _ignores_the_labels(r)]
        if any(SWAPPED in trial.finding.cause for trial, _ in tried):
            return None
    return next((trial for trial, reading in tried if _convicts(trial, reading)), None)


def _ignores_the_labels(reading: Reading) -> bool:
    if "y" not in reading.spec.inputs:
        return False
    X, y, *rest = reading.spec.probe.args
    with suppress(Fault):
        return np.array_equal(reading(X, y, *rest)[0], reading(X, 1 - y, *rest)[0])
    return False


def _convicts(trial: Trial, reading: Reading) -> bool:
    b, c = reading.binding, reading.binding.candidate
    if trial.error:
        return is_unavoidable(trial.error, reading)
    if c.is_wrapper:  # the reader has told us how to call it
        return not trial.doubtful
    if trial.doubtful or not c.logistic:
        return False
    if c.role == GRADIENT and "p" in b.takes and not b.sure:
        return False  # what we took for p may be the score, or p - y
    if c.role == "boundary_x2" and any(names.has(n, "x_2 y") for n in c.parameters):
        return False  # it solves for the other axis
    # A loss may come with its gradient, but no other role is assumed without a name.
    if not (c.claimed or (c.role == GRADIENT and names.role(c.attribute) == LOSS)):
        squashes = c.role == "sigmoid" and names.has(c.attribute, "activation logistic")
        return trial.named and (c.role in (LOSS, GRADIENT) or squashes)
    if trial.finding.cause == SCORES and (c.is_called or names.has(c.name, _OF_SCORES)):
        return False  # its caller may want them
    if c.role == "predict":  # labels say so little that a bad guess may match a mistake
        return trial.named and b.sure
    plain = b.is_known and reading.layout.is_usual
    return trial.named or (plain and _is_right_in_part(reading))


def _is_right_in_part(reading: Reading) -> bool:
    spec = reading.spec
    with suppress(Fault, ValueError):
        if spec.name in FITS:
            return _first_update_is_right(reading)
        args = spec.probe.args
        if spec.name not in (LOSS, GRADIENT):
            return agrees(reading(*args)[0], spec.reference(*args), spec.probe)
        # With one label only, or for one weight only, a slip may drop out.
        X, y, w = args
        for labels in (y, np.zeros_like(y), np.ones_like(y)):
            got, right = reading(X, labels, w)[0], spec.reference(X, labels, w)
            if _alike(got, right, len(y), rtol=1e-5).any():
                return True
    return False


def _first_update_is_right(reading: Reading) -> bool:
    """It is not, if the fit rescales, splits or recodes the data that it is given."""
    X, y, *_ = optimum.run(reading).args
    lr = 1e-4
    once, twice = (reading(X, y, rate, 1)[0] for rate in (lr, 2 * lr))
    step = twice - once  # which holds for any start
    slope = SPECS[GRADIENT].reference(X, y, once - step)
    return bool(_alike(step / lr, slope, len(y), rtol=0.05).all(axis=1).any())


def _alike(got: np.ndarray, right: np.ndarray, n: int, rtol: float) -> np.ndarray:
    """Where they are equal: a row for each sign, as a mean and as a sum."""
    return np.array([np.isclose(got, right * k, rtol) for k in (1, -1, n, -n)])
