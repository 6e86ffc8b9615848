"""What each of a function's inputs may mean."""

import inspect
from collections.abc import Iterator
from itertools import islice, permutations, product

from logitlab.checker import names
from logitlab.checker.binding import HELPERS, Binding, Meanings, Parameters
from logitlab.checker.find import Candidate
from logitlab.checker.outline import Absent, methods, reach
from logitlab.checker.specs import FITS, GRADIENT, LOSS, SPECS

_EMPTY = inspect.Parameter.empty
# The sets of data that a role can work from. Without y, the labels are inside X.
_FORMS = {
    "mse_gradient": ("X y w",),
    "sigmoid": ("z",),
    LOSS: ("X y w", "y p", "y z", "X w"),
    GRADIENT: ("X y w", "X y p", "X w"),
    "predict": ("X w", "p"),
    "boundary_x2": ("w x1",),
    **dict.fromkeys(FITS, ("X y", "X")),
}
_SETTINGS = {"lr", "iters", "threshold", "penalty", "tol"}
_SEVERAL = {"flag", "penalty"}  # which more than one parameter may mean
_MOST_GUESSES = {True: 24, False: 8}  # by whether its name claims the role


def bindings(c: Candidate) -> list[Binding]:
    """Each way to call it: by its names, with guesses at those that say nothing."""
    found = []
    for instead, form in product(_second_thoughts(c), _FORMS[c.role]):
        guesses = _guesses(c, form.split(), instead)
        for binding in islice(guesses, _MOST_GUESSES[c.claimed]):
            if _is_the_labs(c, binding.arguments):
                return [Binding(c, binding.arguments, {}, {}, sure=True, strict=True)]
            found.append(binding)
    return sorted(found, key=lambda binding: not binding.sure)


def _second_thoughts(c: Candidate) -> Iterator[Meanings]:
    """None at first, and then one for each name that has a second meaning."""
    yield {}
    for name, parameter in (c.made_with | c.parameters).items():
        if c.claimed and parameter.default is _EMPTY and names.second_meaning(name):
            yield {name: names.second_meaning(name)}


def _guesses(c: Candidate, form: list[str], instead: Meanings) -> Iterator[Binding]:
    lab, own, fit = SPECS[c.role].inputs.split(), c.parameters, c.role in FITS
    made, extras = c.made_with, _extras(c)
    constructor, unknown = _by_name(made, {*extras, *_SETTINGS, *"Xywb"}, True, instead)
    arguments, blanks = _by_name(own, {*form, *extras}, fit, instead)
    if fit and "w" not in arguments.values():  # then b is no starting value
        blanks += [name for name, meaning in arguments.items() if meaning == "b"]
    if not fit:  # there is no tolerance to lower, and its epsilon may be a threshold
        constructor = _but_for_tol(made, constructor)
        arguments = _but_for_tol(own, arguments)
    given = {*arguments.values(), *constructor.values()}
    state, complete = _state(c, given)
    given.update(state.values())
    blanks += unknown
    hints, labelled = {*map(names.meaning, blanks)}, "y" in lab and "y" not in form
    # A number given for a file's name would be taken for an open file, and closed.
    if blanks[4:] or "file" in hints or (labelled and "y" in given | hints):
        return
    if (unknown or labelled) and not c.claimed:  # too many guesses for a mere helper
        return
    missing = [m for m in form if m not in given]
    spare = [m for m in (*lab, "w", "b", "n", "penalty") if m in extras - given]
    spare += ["d", "other", "mapping"] if unknown else []
    clear = not blanks or (c.role, len(blanks)) == ("sigmoid", 1)
    sure = complete and clear and not (labelled or instead or given & HELPERS)
    for guess in permutations(dict.fromkeys(missing + spare), len(blanks)):
        if {*missing} <= {*guess}:
            guessed = dict(zip(blanks, guess, strict=True))
            passed = _only(own, arguments | guessed)
            yield Binding(c, passed, _only(made, guessed | constructor), state, sure)


def _only(own: Parameters, meanings: Meanings) -> Meanings:
    return {name: meanings[name] for name in own if name in meanings}


def _but_for_tol(own: Parameters, meanings: Meanings) -> Meanings:
    return {n: m for n, m in meanings.items() if m != "tol" or own[n].default is _EMPTY}


def _extras(c: Candidate) -> set[str]:
    """What it may take besides its data."""
    extras = {"flag", "rng", "tol", "batch", "penalty", "d", "lr"}
    extras.update(_SETTINGS.intersection(SPECS[c.role].inputs.split()))
    if c.role in FITS:
        extras.update(HELPERS)
    if not (c.role in FITS and "n" in c.parameters):  # a fit's n may count updates
        extras.add("n")
    if c.role != "sigmoid":
        extras.update(["w", "b", "X"] if c.role == LOSS else ["w", "b"])
    return extras


def _is_the_labs(c: Candidate, meanings: Meanings) -> bool:
    lab, own = SPECS[c.role].inputs.split(), c.parameters
    data = [m for m in lab if m not in _SETTINGS]
    common = getattr(c.function, "__name__", "") in ("predict", LOSS)
    if c.name != c.role or (common and list(own)[: len(data)] != data):
        return False
    required = {meanings[name] for name in own if own[name].default is _EMPTY}
    wanted = set(data if "x1" in lab else lab)  # a boundary may have no threshold
    return (
        list(meanings.values())[: len(data)] == data
        and required <= set(lab) - {"threshold"}
        and wanted <= set(meanings.values()) <= {*lab, "penalty", "tol"}
    )


def _by_name(
    own: Parameters, allowed: set[str], fit: bool, instead: Meanings
) -> tuple[Meanings, list[str]]:
    """The meanings that names give, and the required parameters that are left."""
    found: Meanings = {}
    required = [name for name in own if own[name].default is _EMPTY]
    claims = [names.meaning(n) for n in required if not names.has(n, "test val valid")]
    for name in required:
        meaning = instead.get(name) or names.meaning(name)
        if names.role(name) in allowed:
            found[name] = names.role(name)
        elif meaning in allowed and (claims.count(meaning) < 2 or meaning in _SEVERAL):
            found[name] = meaning
    for name in sorted(own.keys() - required, key=lambda n: (_gives_way(own[n]), n)):
        meaning, default = names.meaning(name), own[name].default
        if name == "t" and "y" not in allowed:
            meaning = "threshold"
        if name == "alpha" and "lr" in found.values():
            meaning = "penalty"
        if isinstance(default, bool):
            if meaning == "b" or names.has(name, "logistic"):  # off by default, perhaps
                found[name] = "flag"
        elif meaning not in allowed - {*found.values(), "flag", "n"}:
            continue
        elif meaning in (*_SETTINGS, "batch"):
            cuts_the_score = meaning == "threshold" and default == 0
            if isinstance(default, int | float | None) and not cuts_the_score:
                found[name] = meaning
        elif isinstance(default, int | float) and meaning not in ("b", "d"):
            continue  # t1=10 is no array of targets
        elif not fit or meaning in ("X", "y", "d"):  # a fit keeps its own start
            found[name] = meaning
    return found, [name for name in required if name not in found]


def _gives_way(p: inspect.Parameter) -> bool:
    """alpha is the rate only if nothing else is, and epochs=1 the count likewise."""
    once = names.meaning(p.name) == "iters" and str(p.default) == "1"
    return p.name == "alpha" or once


def _state(c: Candidate, given: set[str]) -> tuple[Meanings, bool]:
    """The attributes and globals that we can set for it, and whether that is all."""
    constructor = methods(c.owner).get("__init__") if c.owner else None
    needed = {
        name
        for function in (c.function, constructor)
        for name in reach(function, c.owner, "LOAD_GLOBAL") & c.outline.assigned
        if not (callable(c.scope.get(name)) or inspect.ismodule(c.scope.get(name)))
        if name not in c.scope or hasattr(c.scope[name], "shape") or names.meaning(name)
    }
    settable: set[str] = set()
    run_anyway = {"__init__", c.attribute, *c.used, *reach(constructor, c.owner)}
    for name, method in methods(c.owner).items() if c.owner else ():
        stored = reach(method, None, "STORE_ATTR")
        if name not in run_anyway:
            needed.update(stored & c.used)  # another method, such as fit, comes first
        if c.role in FITS:
            kinds = {"lr", "iters"}
        elif given & {"w", "p", "z"}:
            kinds = set()
        else:  # a self.bias that only the constructor sets may be a flag
            kinds = {"w"} if name == "__init__" else {"w", "b"}
        settable.update(key for key in stored if names.meaning(key) in kinds - given)
    orphan = c.owner is not None and issubclass(c.owner, Absent)
    if orphan:  # its base class would have set these
        loaded = reach(c.function, c.owner, "LOAD_ATTR") - {*dir(c.owner)}
        settable.update(n for n in loaded if names.plain_meaning(n) not in given)
    state = {n: m for n in sorted(needed | settable) if (m := names.plain_meaning(n))}
    complete = needed <= state.keys() and c.outline.redefined.isdisjoint(c.used)
    return state, complete and not orphan
