"""No verdict, but a one-line function that would get one."""

from itertools import product

from logitlab.checker import names
from logitlab.checker.binding import Parameters
from logitlab.checker.find import Candidate
from logitlab.checker.guesses import bindings
from logitlab.checker.judge import Trial
from logitlab.checker.report import Finding
from logitlab.checker.specs import FITS, SPECS

_ADVICE = "If it should give the lab's answers, edit the wrapper to suit, and add it."
_BIAS_APART = {"X": "X[:, 1:]", "w": "w[1:]", "b": "w[0]"}


def unchecked(c: Candidate, cause: str, seen: Finding | None = None) -> Trial:
    """`seen` has the input and the answer, if there was one."""
    wrapper = "" if c.is_wrapper else _wrapper(c)
    if wrapper:
        cause += f"\n{_ADVICE} {SPECS[c.role].terms}".rstrip()
    return Trial(seen or Finding(c.name, c.role, "unchecked")).saying(
        verdict="unchecked", cause=cause, wrapper=wrapper, reread="", notes=()
    )


def settled(trials: dict[Candidate, Trial]) -> list[Trial]:
    """Each wrapper's verdict, in place of the unchecked function that it calls."""
    kept = dict(trials)
    judged = {c: trial for c, trial in trials.items() if trial.sound or trial.wrong}
    for wrapper, c in product(judged, trials.keys() - judged.keys()):
        calls_it = {*c.name.split(".")} <= wrapper.used
        if wrapper.is_wrapper and wrapper.role == c.role and calls_it:
            kept.pop(c, None)
            if (trial := judged[wrapper]).wrong:
                doubt = f"unless it calls {c.name} wrongly"
                kept[wrapper] = trial.saying(notes=(*trial.finding.notes, doubt))
    return [*kept.values()]


def _wrapper(c: Candidate) -> str:
    """A call in the lab's terms, with `...` wherever the reader must fill it in."""
    lab, binding = SPECS[c.role].required, next(iter(bindings(c)), None)
    known, state = (binding.meanings, binding.state) if binding else ({}, {})
    terms = {name: name for name in lab}
    if "w" in lab and "b" in map(names.meaning, [*c.parameters, *state]):
        terms |= _BIAS_APART

    def value(name: str) -> str:
        return terms.get(names.meaning(name), "...")

    def arguments(own: Parameters) -> str:
        return ", ".join(
            f"{name}={value(name)}"
            for name, parameter in own.items()
            if parameter.default is parameter.empty or known.get(name) in terms
        )

    steps = [f"return {c.name}({arguments(c.parameters)})"]
    if c.owner:
        steps = [
            f"m = {c.owner.__name__}({arguments(c.made_with)})",
            *(f"m.{name} = {value(name)}" for name in state),
            f"return m.{c.attribute}({arguments(c.parameters)})",
        ]
        if c.role in FITS:
            steps[-1] += ", vars(m)"
    return f"def my_{c.role}({', '.join(lab)}): {'; '.join(steps)}"
