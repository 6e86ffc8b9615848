"""Try each reading of a function until one explains what it does."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from logitlab.checker import names, optimum
from logitlab.checker.answers import ALLOWANCES, Parts, labs_pick, picks
from logitlab.checker.crashes import is_for_want_of_a_line, telling_crash
from logitlab.checker.evidence import conviction
from logitlab.checker.find import Candidate
from logitlab.checker.guesses import bindings
from logitlab.checker.judge import UNNAMED, Trial, judge, roughly, verdict
from logitlab.checker.layouts import APART, ONES, ROWS, layouts, may_hide_a_bug
from logitlab.checker.loans import loan_for
from logitlab.checker.reading import Fault, Reading
from logitlab.checker.specs import GRADIENT, LOSS, Case
from logitlab.checker.wrapper import unchecked

Answers = Iterator[tuple[Reading, Parts]]
Outcomes = dict[Reading, Parts | Fault]
_MOST_JUDGED = 12  # of the readings that give a wrong answer, the plainest
_DIFFERS = "Its answers differ, but it may be for another model or other data."


def try_candidate(c: Candidate) -> Trial:
    """Its trial as it is or, if that settles nothing, with what it needs lent to it."""
    trial = _search(c)
    error = trial.error
    never_had_it = type(error) is NameError and not is_for_want_of_a_line(error, c)
    if not error or trial.wrong or never_had_it:
        return trial
    loan = loan_for(error, c.role)
    if not loan or loan.name in (made.name for made in c.loans):
        return trial
    helped = try_candidate(replace(c, loans=(*c.loans, loan)))
    # A crash may be the loan's fault.
    return helped if helped.sound or (helped.wrong and not helped.error) else trial


def _search(c: Candidate) -> Trial:
    readings = [Reading(b, layout, labs_pick(b)) for b, layout in layouts(bindings(c))]
    if not readings:
        return unchecked(c, "The checker cannot tell what to pass it.")
    first = readings[0]
    outcomes: Outcomes = {}
    answers = _answers(readings, outcomes)
    trials = optimum.judge(answers) if optimum.applies(first) else _exactly(answers)
    trials.sort(key=lambda trial: not trial.named)
    if first.binding.strict:
        trial = trials[0] if trials else judge(first)
        lacks_a_line = is_for_want_of_a_line(trial.error, c)
        return _may_be_ours(c, trial) if lacks_a_line else trial
    if not trials:
        return _without_an_answer(first, outcomes)
    best = trials[0]
    if best.sound:
        return best
    if not best.wrong:
        return unchecked(c, best.finding.cause)
    # It is wrong only if our guesses cannot be to blame.
    cause = _DIFFERS
    if not (best.error or best.finding.cause.startswith(UNNAMED)):
        cause += f" If not: {best.finding.cause}"
    return conviction(c, trials) or unchecked(c, cause, best.finding)


def _exactly(answers: Answers) -> list[Trial]:
    """The first reading that is right, or else the failures that say most."""
    near_misses, others = [], []
    for reading, parts in answers:
        for match in _variants(reading):
            if _gives(match, parts):
                if (trial := judge(match)).sound:
                    return [trial]
                if not reading.layout.single:  # one feature may come near by chance
                    near_misses.append(trial)
        # An answer for each row is worth nothing unless it is right, or a sigmoid's.
        per_row = reading.spec.name == LOSS and parts[reading.pick[0]].size > 1
        one_by_one = reading.layout.holder == ROWS
        if reading.spec.name == "sigmoid" or not (per_row or one_by_one):
            others.append(reading)
    return near_misses or [judge(reading) for reading in others[:_MOST_JUDGED]]


def _probe(reading: Reading) -> Case:
    return optimum.run(reading) if optimum.applies(reading) else reading.spec.probe


def _answers(readings: list[Reading], outcomes: Outcomes) -> Answers:
    """Each reading that gives numbers of the right size. Calls go in `outcomes`."""
    runs = arrays_work = False
    for reading in readings:
        b, layout, call = reading.binding, reading.layout, reading
        # A bug must not pass for a stranger convention, where plain arrays will do.
        narrow_fit = layout.single and optimum.applies(reading)
        only_excuses_a_crash = may_hide_a_bug(b.candidate, layout)
        if (arrays_work and (layout.holder == ROWS or narrow_fit)) or (
            runs and only_excuses_a_crash
        ):
            continue
        if layout.bias != ONES and "w" not in b.takes:
            call = reading.laid_out(bias=APART)  # the same call, so make it once
        if call not in outcomes:
            try:
                outcomes[call], runs = call.run(_probe(reading).args)[0], True
            except Fault as fault:
                outcomes[call] = fault
        parts = outcomes[call]
        if isinstance(parts, Fault) or only_excuses_a_crash:
            continue
        size = np.size(reading.spec.reference(*reading.spec.probe.args))
        for pick in picks(b, layout.bias, parts, size):
            arrays_work |= layout.is_usual and parts[pick[-1]].size <= size
            yield reading._replace(pick=pick), parts


def _variants(reading: Reading) -> list[Reading]:
    """The reading, with each convention of scale or penalty that it may follow."""
    c = reading.binding.candidate
    if reading.binding.strict:
        return [reading]
    allowances = ["", *ALLOWANCES.get(c.role, ())]
    if c.role == LOSS and names.has(c.attribute, "loss cost entropy"):
        allowances = [a for a in allowances if "likelihood" not in a]
    if "threshold" in reading.binding.arguments.values():
        allowances = [a for a in allowances if "probabilities" not in a]
    return [
        reading._replace(allowance=allowance, penalised=penalised)
        for penalised in ((False, True) if c.role in (LOSS, GRADIENT) else (False,))
        for allowance in allowances
    ]


def _gives(reading: Reading, parts: Parts) -> bool:
    """Whether it is near enough to the right answer to be worth judging in full."""
    args = reading.spec.probe.args
    with suppress(Fault, ValueError):  # an allowance may not fit the shape
        return roughly(reading.answer(parts, args), reading.spec.reference(*args))
    return False


def _without_an_answer(first: Reading, outcomes: Outcomes) -> Trial:
    c, plainest = first.binding.candidate, next(iter(outcomes.values()))
    if c.role == GRADIENT and c.logistic and not isinstance(plainest, Fault):
        for label in plainest:  # a gradient that is one number is a known mistake
            trial = judge(first._replace(pick=(label,)))
            if trial.named:
                return trial
    faults = {r: fault for r, fault in outcomes.items() if isinstance(fault, Fault)}
    if any(reading.layout.is_usual for reading in outcomes.keys() - faults):
        return unchecked(c, "It runs, but the checker cannot find its answer.")
    if silent := [fault for fault in faults.values() if not fault.error]:
        return unchecked(c, f"It gives {silent[0].got}. {silent[0].cause}")
    reading, unavoidable = telling_crash(faults)
    fault = faults[reading]
    crash = verdict(reading, "wrong", fault.cause, _probe(reading), fault)
    always = len(faults) == len(outcomes)
    return crash if always and unavoidable else _may_be_ours(c, crash)


def _may_be_ours(c: Candidate, crash: Trial) -> Trial:
    cause = f"It may have a bug, or need other input. It gave {crash.finding.got}"
    return unchecked(c, cause)._replace(error=crash.error)
