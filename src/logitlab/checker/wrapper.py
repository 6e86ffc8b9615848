"""No verdict, but a one-line function that would get one."""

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
