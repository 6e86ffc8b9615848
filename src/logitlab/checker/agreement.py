"""A file's functions against each other: above all, its gradient against its loss."""

from contextlib import suppress

import numpy as np

from logitlab import core
from logitlab.checker.answers import LIKELIHOODS
from logitlab.checker.calling import show
from logitlab.checker.find import Candidate
from logitlab.checker.judge import Trial, agrees, judge, verdict
from logitlab.checker.layouts import FIRST, LAST
from logitlab.checker.mistakes import OUTWARDS
from logitlab.checker.reading import Fault, Reading
from logitlab.checker.specs import FIT, GRADIENT, LOSS
from logitlab.checker.wrapper import unchecked

_UPHILL = "It is the loss's slope negated. That is right only if its caller adds it."


def cross_examine(trial: Trial, trials: list[Trial]) -> Trial:
    """One function's trial, in the light of the others."""
    if not (reading := trial.reading):
        return trial
    c = reading.binding.candidate
    sound = [t.reading for t in trials if t.reading and t.sound]
    if trial.wrong and not reading.binding.strict:
        # What is called a loss may be a likelihood, if the gradient beside it climbs.
        for other in sound if c.role == LOSS else ():
            if other.spec.name == GRADIENT and "likelihood" in other.allowance:
                retried = (judge(reading._replace(allowance=a)) for a in LIKELIHOODS)
                return next((t for t in retried if t.sound), trial)
        return _as_a_helper(trial, c, sound) or trial
    own = [r for r in sound if r.binding.candidate.owner is c.owner]
    fits_are_known = all(t.sound for t in trials if t.finding.role == FIT)
    if c.role == "predict" and trial.sound and fits_are_known:
        return _against_the_fit(reading, own) or trial
    if trial.wrong or c.role != GRADIENT:
        return trial
    beside = [r for r in own if r.layout.single == reading.layout.single]
    losses = [r for r in beside if r.spec.name == LOSS]
    fits = [r for r in beside if r.spec.name == FIT]
    broken = {t.finding.role for t in trials if t.wrong}
    # The log-likelihood's slope is right only for code that climbs the log-likelihood.
    climbs = fits or any("likelihood" in loss.allowance for loss in losses)
    # And with a rate, it may be the step to add.
    uphill = "likelihood" in reading.allowance and "lr" not in reading.binding.takes
    if uphill and not climbs and (losses or FIT in broken):
        negated = judge(reading._replace(allowance=""))
        if FIT in broken or not c.is_called:
            return negated
        return unchecked(c, _UPHILL, negated.finding)  # we cannot judge its caller
    # What we guessed, or left as it was, may be a penalty too.
    if not all(r.binding.is_known for r in (reading, *losses)):
        return trial
    if LOSS not in broken:  # or else the other losses may be built on that one
        with suppress(Fault):
            return _against(reading, losses, _partners(reading, beside)) or trial
    return trial


def _against_the_fit(predict: Reading, beside: list[Reading]) -> Trial | None:
    """Each may put the bias at either end of w, but not at different ends."""
    ends = {r.layout.bias for r in beside if r.spec.name == FIT}
    if len(ends) == 1 and ends | {predict.layout.bias} == {FIRST, LAST}:
        cause = f"It takes {predict.layout.bias}, but the fit leaves {ends.pop()}."
        return verdict(predict, "wrong", cause)
    return None


def _as_a_helper(trial: Trial, c: Candidate, sound: list[Reading]) -> Trial | None:
    """If a sound function is built on this one, this has a convention of its own."""
    for caller in (reading.binding.candidate for reading in sound):
        needs_it = caller.role == c.role or (c.role != LOSS and not trial.named)
        if needs_it and c.attribute in caller.used:
            return unchecked(c, f"Its answers differ, but suit {caller.name}.")
    return None


def _partners(gradient: Reading, beside: list[Reading]) -> list[Reading]:
    """The losses that are passed a penalty, if it is the one gradient that is too."""
    penalised = [r for r in beside if "penalty" in r.binding.arguments.values()]
    gradients = [r.binding.candidate for r in penalised if r.spec.name == GRADIENT]
    if gradients != [gradient.binding.candidate]:
        return []
    return [r for r in penalised if r.spec.name == LOSS]


def _against(
    gradient: Reading, losses: list[Reading], partners: list[Reading]
) -> Trial | None:
    """The gradient's fault, if it has one with every penalty switched on."""
    case = gradient.spec.probe._replace(rtol=1e-3, atol=1e-3)
    X, y, w = case.args
    plain = core.logistic_gradient(X, y, w)

    def slope(loss: Reading) -> np.ndarray:
        on = loss._replace(penalty=1, penalised=False)
        if "X" not in loss.binding.takes:  # so nothing showed whether its w has a bias
            on = on.laid_out(bias=gradient.layout.bias)
        return core.numerical_gradient(lambda v: float(on(X, y, v)[0]), w)

    gradient = gradient._replace(penalty=1, penalised=False)
    got = gradient(X, y, w)[0]
    slopes = {loss.binding.candidate.name: slope(loss) for loss in partners or losses}
    if any(agrees(got, measured, case) for measured in slopes.values()):
        return None
    has_penalty = not agrees(got, plain, case)
    for name, measured in slopes.items():
        # A loss that is only watched may omit the penalty, and a fit may add its slope.
        if partners or (has_penalty and not agrees(measured, plain, case)):
            cause = (
                f"With the penalty on, it is not the slope of {name}. Check the "
                "penalty's sign and factor in both."
            )
            trial = verdict(gradient, "wrong", cause, case, got)
            trial = trial.saying(expected=f"{show(measured)}, with the bias first")
            # Unless one is a multiple of the other, it may go with some other loss.
            if abs(np.linalg.det([(got - plain)[-2:], (measured - plain)[-2:]])) > 1e-4:
                return unchecked(gradient.binding.candidate, cause, trial.finding)
            return trial
    if has_penalty and (got - plain) @ w < 0:
        return verdict(gradient, "wrong", OUTWARDS, case, got)
    return None
