"""What a reader's code shows without being called."""

import ast
import dis
import inspect
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

OUTLINE = "__outline__"  # where a file's namespace keeps it
DEFINITIONS = ast.FunctionDef | ast.ClassDef


@dataclass(frozen=True)
class Outline:
    """What a file's text shows, whether or not its lines ran."""

    # Globals; ".a" for model.a; "*" if there may be others.
    assigned: set[str] = field(default_factory=set)
    # As in a notebook, where earlier cells meant the earlier one.
    redefined: set[str] = field(default_factory=set)
    words: Counter[str] = field(default_factory=Counter)

    def add(self, statement: ast.stmt, failed: bool) -> None:
        self.words.update(_words(statement))
        if failed or not isinstance(statement, DEFINITIONS | ast.ImportFrom):
            self.assigned.update(_assigned(statement))
            return
        self.assigned.update(name for name in _assigned(statement) if name[0] == ".")
        for node in ast.walk(statement):
            if isinstance(node, ast.Global):
                self.assigned.update(node.names)


def _words(statement: ast.stmt) -> Iterator[str]:
    """Each name in its code. A "design matrix" in a comment is no sign of np.matrix."""
    for node in ast.walk(statement):
        for key in ("id", "attr", "name", "module"):
            yield from (getattr(node, key, None) or "").split(".")


def _assigned(statement: ast.stmt) -> set[str]:
    nodes = list(ast.walk(statement))
    names = {
        n.id for n in nodes if isinstance(n, ast.Name) and type(n.ctx) is ast.Store
    }
    names.update(n.name for n in nodes if isinstance(n, DEFINITIONS))
    fields = (n for n in nodes if isinstance(n, ast.Attribute))
    stored = (n for n in fields if type(n.ctx) is ast.Store)
    names.update(f".{n.attr}" for n in stored if ast.unparse(n.value) != "self")
    aliases = (n.asname or n.name for n in nodes if isinstance(n, ast.alias))
    return names | {alias.partition(".")[0] for alias in aliases}


class Absent:
    """Stands for a base class that could not be imported."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        pass


def methods(owner: type) -> dict[str, Any]:
    """The class's functions, with those it inherits from its own file."""
    found = {name: inspect.getattr_static(owner, name, None) for name in dir(owner)}
    found = {name: getattr(it, "__func__", it) for name, it in found.items()}
    return {
        name: it
        for name, it in found.items()
        if inspect.isfunction(it) and it.__module__ == owner.__module__
    }


def parameters(function: Any) -> dict[str, inspect.Parameter]:
    """Those that have names. A compiled function may show none."""
    try:
        every = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return {}
    return {p.name: p for p in every if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)}


def reach(function: Any, owner: type | None, kind: str = "") -> set[str]:
    """The globals and attributes that it names, directly or through its helpers.

    `kind` keeps only those in one kind of instruction, such as LOAD_GLOBAL.
    """
    function = inspect.unwrap(function)
    if not inspect.isfunction(function):
        return set()
    helpers = function.__globals__ | (methods(owner) if owner else {})
    codes, used = [function.__code__], set(function.__code__.co_freevars)
    for code in codes:
        codes += filter(inspect.iscode, code.co_consts)
        for name in set(code.co_names) - used:
            used.add(name)
            if getattr(helpers.get(name), "__globals__", None) is function.__globals__:
                codes.append(helpers[name].__code__)
    steps = (step for code in codes for step in dis.get_instructions(code))
    return {step.argval for step in steps if step.opname == kind} if kind else used
