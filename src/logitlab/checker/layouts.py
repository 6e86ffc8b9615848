"""The usual ways to lay out a function's arrays, and to find its answer."""

import sys
from collections.abc import Iterator
from itertools import product

from logitlab.checker import names
from logitlab.checker.binding import Binding
from logitlab.checker.reading import (
    APART,
    COLUMN,
    FIRST,
    FLAT,
    FRAMES,
    LAST,
    LISTS,
    MATRICES,
    ONES,
    ROWS,
    SHAPES,
    Parts,
    Reading,
)
from logitlab.checker.specs import FITS, GRADIENT, LOSS, SPECS


def layouts(bindings: list[Binding]) -> list[Reading]:
    """Every reading worth a try: the lab's first, and plain arrays before the rest."""
    usual = [reading for binding in bindings for reading in _of_arrays(binding)]
    return usual + [other for reading in usual for other in _unusual(reading)]


def _of_arrays(binding: Binding) -> Iterator[Reading]:
    role, takes = binding.candidate.role, binding.takes
    if binding.strict:
        lab = Reading(binding)
        if role == "logistic_regression":
            lab = Reading(binding, APART, pick=("result[1]", "result[0]"))
        yield lab
        if "X" in takes:
            yield lab._replace(w_shape=COLUMN, y_shape=COLUMN)
        return
    biases = [APART] if "b" in takes else [ONES]
    if "X" in takes and "b" not in binding.arguments.values():
        biases += [FIRST, LAST]
        if role in FITS or (role == GRADIENT and "p" in takes):  # only its answer tells
            biases = [APART, FIRST, LAST, ONES]
    tabular = "X" in SPECS[role].inputs
    for signs, transposed, w_shape, y_shape, bias in product(
        (False, True) if "y" in takes and role != "predict" else (False,),
        (False, True) if "X" in takes else (False,),
        SHAPES if tabular and "w" in takes else [FLAT],
        SHAPES if tabular and takes & {"y", "p"} else [FLAT],
        biases,
    ):
        yield Reading(binding, bias, transposed, w_shape, y_shape, signs)


def _unusual(reading: Reading) -> Iterator[Reading]:
    b, c = reading.binding, reading.binding.candidate
    plain = reading == Reading(b, reading.bias, pick=reading.pick)
    tabular, passed = "X" in reading.spec.inputs, {*b.arguments.values()}
    if b.strict and tabular:
        return
    holders = [ROWS] if c.role not in FITS and passed & {*"Xyzp", "x1"} else []
    if tabular:
        holders += [LISTS, FRAMES] if "pandas" in sys.modules else [LISTS]
    if plain:
        yield from (reading._replace(holder=holder) for holder in holders)
    # These two would excuse a * for an @, or a missing .T, so they need some sign.
    if reading.y_shape != FLAT and c.outline.words & {"mat", "matrix", "asmatrix"}:
        yield reading._replace(holder=MATRICES)
    if (
        plain
        and tabular
        and "X" in b.takes
        and c.used.isdisjoint(["dot", "matmul", "T"])
    ):
        for holder in ("", *holders) if reading.bias != ONES else ():
            yield reading._replace(single=True, holder=holder)


def picks(reading: Reading, parts: Parts, size: int) -> list[Reading]:
    """The reading with each choice of parts that has the answer's size."""

    def sized(n: int) -> list[str]:
        return [label for label in parts if parts[label].size == n]

    role = reading.spec.name
    named = [b for b in parts if names.meaning(b) == "b" and parts[b].size <= size]
    choices: list[tuple[str, ...]] = [(label,) for label in sized(size)]
    if reading.binding.strict:  # the answer comes first, and a history may follow
        choices = [c for c in choices if c in (("result",), ("result[0]",))]
        if reading.bias == APART:
            choices = [reading.pick] if {*reading.pick} <= parts.keys() else []
    elif reading.bias == APART and role in (GRADIENT, *FITS):
        biases = [b for b in sized(1) if b in named or not named]
        weights = [w for w in sized(size - 1) if names.meaning(w) == "w"]
        weights = weights or sized(size - 1)
        choices = [(b, w) for b in biases for w in weights if w not in b]
    elif reading.bias == ONES and role in FITS:
        # A column of ones would cover up for a bias of its own that is broken.
        if named or any("self" not in b and parts[b] == 0 for b in sized(1)):
            return []
    elif role == GRADIENT and "p" in reading.binding.takes and sized(1):
        if not names.has(reading.binding.candidate.attribute, "loss cost"):
            return []  # that one number is the bias's slope
    elif role == LOSS and not choices:  # one for each row
        choices = [(label,) for label in sized(len(reading.spec.probe.args[0]))]
    return [reading._replace(pick=choice) for choice in choices]
