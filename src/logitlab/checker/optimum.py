"""The verdict on a fit that is not the lab's: does it reach an easy optimum?"""

from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from typing import Any

import numpy as np

from logitlab import core
from logitlab.checker.answers import Parts
from logitlab.checker.judge import UNNAMED, Trial, agrees, verdict
from logitlab.checker.layouts import ONES
from logitlab.checker.mistakes import MISTAKES, ONE_UPDATE, OUTWARDS
from logitlab.checker.reading import Fault, Reading
from logitlab.checker.specs import FIT, Case, Model


def _easy_problem() -> tuple[np.ndarray, np.ndarray]:
    """Overlapping classes of unequal size, with one stray that squared error ignores.

    The features are standardised, so a fit that does that itself finds the same w.
    """
    turn = np.arange(30)
    points = np.column_stack([np.sin(2.4 * turn), np.cos(0.9 * turn)])
    X = core.add_bias_column((points - points.mean(0)) / points.std(0))
    z = X @ [0.8, 1, -0.6]
    return X, np.where((z > 0) != (z == z.max()), 1, 0)


_X, _Y = _easy_problem()
_RATE, _UPDATES = 0.2, 400  # enough for most fits
# One rate for sums and single rows, and one that may decay.
_OTHER_RATES: list[dict[str, Any]] = [{"lr": 0.02}, {"lr": 2.0}]
_AT_A_FIXED_RATE: list[dict[str, Any]] = [{"updates": 10_000}, {"stretch": 4}]
# Shares of the possible fall in the loss: the optimum; as near as noisy updates come;
# and as far as a loose early stop gets.
_REACHED, _NEAR, _WELL_ON = 0.995, 0.95, 0.6
_FIXED = (
    "It misses the optimum, but the checker could not change its rate or its number "
    "of updates. If either is fixed, make it a parameter named lr or iters."
)
_BY_CHANCE = "It ends near the optimum, but much the same with the labels swapped."


def applies(reading: Reading) -> bool:
    logistic = reading.spec.name in (FIT, "logistic_regression")
    return logistic and not reading.binding.strict


def run(reading: Reading, lr: float = _RATE, updates: int = _UPDATES) -> Case:
    X = _X[:, :2] if reading.layout.single else _X
    return Case((X, _Y, lr, updates), rtol=0.01, atol=0)


def _end(
    reading: Reading,
    lr: float = _RATE,
    updates: int = _UPDATES,
    y: np.ndarray = _Y,
    stretch: float = 1,
) -> np.ndarray:
    """Where the fit ends, or NaNs. To stretch X is to raise a rate that is fixed."""
    X = run(reading).args[0]
    scale = np.full(X.shape[1], stretch)
    if reading.layout.bias != ONES:
        scale[0] = 1
    with suppress(Fault):
        w = reading(X * scale, y, lr, updates)[0]
        if w.shape == scale.shape:
            return np.asarray(w * scale)
    return scale * np.nan


@cache
def _end_of(model: Model, size: int, lr: float = _RATE) -> np.ndarray:
    return np.asarray(model(_X[:, :size], _Y, lr, _UPDATES))


def _gain(w: np.ndarray) -> float:
    """The share of the possible fall in the loss that w achieves."""
    X, best = _X[:, : w.size], _end_of(core.logistic_fit, w.size, 2.0)
    start, least, loss = (
        core.cross_entropy_loss(X, _Y, v) for v in (0 * best, best, w)
    )
    return (start - loss) / (start - least) if np.isfinite(loss) else -np.inf


def is_there(w: np.ndarray) -> bool:
    return _gain(w) >= _REACHED


def judge(answers: Iterable[tuple[Reading, Parts]]) -> list[Trial]:
    """One trial that decides it, or else the failure of each reading."""
    ends = {}
    for reading, parts in answers:
        ends[reading] = reading.answer(parts, run(reading).args)
        if is_there(ends[reading]):
            break
    if not ends:
        return []
    reading = max(ends, key=lambda r: _gain(ends[r]))
    first = ends[reading]
    runs = _with_other_rates(reading, first)
    best = max(runs, key=_gain)
    if is_there(best):
        right = verdict(reading, "right", note=_habit(reading))
        return [_outward_penalty(reading) or right]
    for other, end in ends.items():
        if is_there(np.r_[-end[0], end[1:]]):
            return [verdict(other, "right", note="for a score of X @ w - b")]
    if trial := _known_mistake(ends) or _near_miss(reading, first, best):
        return [trial]
    ignores_rate = best.any() and np.array_equal(first, runs[-1])
    if ignores_rate or not {"lr", "iters"} <= reading.binding.takes:
        return [verdict(reading, "unchecked", _FIXED)]
    cause = f"{UNNAMED} It misses the optimum, at a small rate and a large one."
    return [verdict(r, "wrong", cause, run(r), end) for r, end in ends.items()]


def _with_other_rates(reading: Reading, first: np.ndarray) -> list[np.ndarray]:
    """Where each run ends, up to one that reaches the optimum."""
    runs = [first]
    for changes in _OTHER_RATES if "lr" in reading.binding.takes else _AT_A_FIXED_RATE:
        if not is_there(runs[-1]):
            runs.append(_end(reading, **changes))
    return runs


def _near_miss(reading: Reading, first: np.ndarray, best: np.ndarray) -> Trial | None:
    """The verdict on a fit that batches, an early stop or a penalty may hold short."""
    held_back = _is_held_back(best)
    # A penalty has an optimum of its own, which another rate finds too.
    if (
        held_back
        and "lr" in reading.binding.takes
        and np.allclose(_end(reading, 0.1, 1000), first, rtol=0.01)
    ):
        note = "with a penalty, or an early stop"
    elif _gain(best) > (_WELL_ON if held_back else _NEAR):
        note = "but it ends short of the optimum, as batches or an early stop do"
    else:
        return None
    if _gain(_end(reading, y=1 - _Y)) < _gain(first) / 2:
        return verdict(reading, "right", note=note)
    return verdict(reading, "unchecked", _BY_CHANCE)


def _known_mistake(ends: dict[Reading, np.ndarray]) -> Trial | None:
    for cause, model in MISTAKES[FIT]:
        for reading, w in ends.items():
            end = _end_of(model, w.size)
            # Some mistakes do no harm here, and a fit may rightly stay at zero: in a
            # layout that it does not expect, it may just give up.
            if is_there(end) or not end.any():
                continue
            if cause == ONE_UPDATE and "iters" not in reading.binding.takes:
                continue
            if np.allclose(w, end, rtol=0.02, atol=1e-9) and not _erases_ones(reading):
                return verdict(reading, "wrong", cause, run(reading), w, named=True)
    return None


def _erases_ones(reading: Reading) -> bool:
    """Standardising turns our column of ones to zeros, at whichever end it stands."""
    X, *rest = run(reading).args
    with suppress(Fault):
        return reading.layout.bias == ONES and reading(X[:, ::-1], *rest)[0][-1] == 0
    return False


def _is_held_back(w: np.ndarray) -> bool:
    """A penalty or an early stop leaves the loss falling along w, or along w[1:]."""
    downhill = -core.logistic_gradient(_X[:, : w.size], _Y, w)
    least = 0.7 * np.linalg.norm(downhill)
    return any(downhill @ v > least * np.linalg.norm(v) for v in (w, np.r_[0, w[1:]]))


def _habit(reading: Reading) -> str:
    """How its path differs from the lab's, which is no fault."""
    if not {"lr", "iters"} <= reading.binding.takes:
        return ""
    crawl = run(reading, 1e-7, 100)
    w, plain = _end(reading, 1e-7, 100), core.logistic_fit(*crawl.args)
    if agrees(w, plain * len(_Y), crawl):
        return "with a summed gradient, or a row at a time"
    if np.abs(w[1:]).max() > 1e-3:
        return "from a start other than zero, such as a random one"
    other_steps = "by other steps than the lab's, such as batches or an early stop"
    return "" if agrees(w, plain, crawl) else other_steps


def _outward_penalty(reading: Reading) -> Trial | None:
    if "penalty" in reading.binding.takes:
        penalised = reading._replace(penalty=0.5)
        off, on = _end(reading), _end(penalised)
        if np.linalg.norm(on[1:]) > 1.05 * np.linalg.norm(off[1:]):
            return verdict(penalised, "wrong", OUTWARDS, run(reading), on, named=True)
    return None
