"""Check source text: the one way in for the command, the bug table and the page."""

import __future__

import ast
import json
import re
import sys
from collections.abc import Callable, Iterator, Mapping
from copy import copy
from importlib.util import decode_source
from pathlib import Path
from textwrap import dedent
from types import CodeType, ModuleType
from typing import Any, NamedTuple

from logitlab.checker import calling
from logitlab.checker.blame import examine
from logitlab.checker.find import find
from logitlab.checker.loans import UNPACK, with_unpacking
from logitlab.checker.outline import DEFINITIONS, OUTLINE, Absent, Outline
from logitlab.checker.report import Report
from logitlab.checker.specs import SPECS, absent

Rewrite = Callable[[ast.Module], ast.Module]
_MAGIC = re.compile(r"^([ \t]*)(?:\w+ *= *)?(?:%+[a-z]|!(?!=)|\?|[\w.]+\?+$).*", re.M)
# Another release of these packages may have had a name that this one lacks.
_SETS_ANY_NAME = re.compile(
    r"^[^#\n]*"  # not in a comment
    r"((numpy|scipy|pylab) import \*|%(run|pylab|store|load)\b|\b(globals|exec)\()",
    re.M,
)
_LOOP_SECONDS = 0.3  # for each top-level statement: enough for a table, not to train


class Loaded(NamedTuple):
    namespace: dict[str, Any]
    error: str = ""
    passed_over: tuple[str, ...] = ()


class Watch(NamedTuple):
    """The worker's view of a check. A stage is a top-level line or a function."""

    announce: Callable[[str], None] = lambda stage: None
    fatal: Mapping[str, str] = {}  # stages that hung or crashed a process, and how


def check_source(
    source: str | bytes,
    name: str = "my_lab.py",
    *,
    rewrite: Rewrite | None = None,
    seconds: float = 3,
    watch: Watch = Watch(),  # noqa: B008 (immutable)
) -> Report:
    """Run the source in this process, and judge each function within `seconds`."""
    namespace, error, passed_over = load(source, name, rewrite=rewrite, watch=watch)
    if not namespace:
        return Report(error=error)
    trials = examine(find(_own(namespace)), seconds, *watch)
    skipped = {
        "Not written yet": tuple(t.finding.name for t in trials if t.unwritten),
        "Not found": absent(trial.finding.role for trial in trials),
    }
    findings = tuple(trial.finding for trial in trials if not trial.unwritten)
    return Report(findings, skipped, error, passed_over)


def _own(namespace: dict[str, Any]) -> dict[str, Any]:
    """What it defines or imports from beside it, and lab names from anyone but us."""
    own, folder = {}, Path(namespace["__file__"]).parent
    for name, thing in namespace.items():
        home = str(getattr(thing, "__module__", ""))
        file = getattr(sys.modules.get(home), "__file__", None)
        theirs = name in SPECS or (file and Path(file).parent == folder)
        lent = home.startswith("logitlab.")
        if callable(thing) and theirs and not lent:
            own[name] = thing
    return own


def load(
    source: str | bytes,
    name: str = "my_lab.py",
    *,
    rewrite: Rewrite | None = None,
    watch: Watch = Watch(),  # noqa: B008 (immutable)
) -> Loaded:
    """Run the source as an import would, but go on past a statement that fails."""
    try:
        cells = code_cells(source, name)
    except (ValueError, LookupError, TypeError, SyntaxError):
        kind = "notebook" if name.endswith(".ipynb") else "text file"
        return Loaded({}, f"It is not a {kind} saved as UTF-8.")
    errors: list[str] = []
    passed_over: list[str] = []
    statements = []
    for filename, text in cells.items():
        try:
            statements += _compiled(text, filename, rewrite)
        except (SyntaxError, ValueError) as error:
            where = calling.place(filename, getattr(error, "lineno", None) or 1)
            problem = (
                f"{type(error).__name__}: {getattr(error, 'msg', error)} ({where})"
            )
            serious = filename == name or re.search(r"^\s*def ", text, re.M)
            (errors if serious else passed_over).append(problem)
    if errors and not statements:
        return Loaded({}, errors[0])

    outline = Outline()
    if errors or any(map(_SETS_ANY_NAME.search, cells.values())):
        outline.assigned.add("*")
    namespace = _module(name, outline)
    defined: dict[str, Any] = {}
    for statement, code in statements:
        where = calling.place(code.co_filename, statement.lineno)
        watch.announce(where)
        for base in map(ast.unparse, getattr(statement, "bases", ())):
            if base in outline.assigned:
                namespace.setdefault(base, type(base, (Absent,), {}))
        if where in watch.fatal:
            problem = f"{watch.fatal[where]} ({where})"
        else:
            problem = _run(code, namespace, where)
        outline.add(statement, failed=bool(problem))
        if problem:
            passed_over.append(problem)
        elif isinstance(statement, DEFINITIONS):
            outline.redefined.update(defined.keys() & {statement.name})
            defined[statement.name] = namespace[statement.name]
    # `cost = cost(X, y, w)`, or importing scikit-learn's class, hides the reader's own.
    for key, own in defined.items():
        now = namespace.get(key)
        if not callable(now) or (isinstance(own, type) and isinstance(now, type)):
            namespace[key] = own
    return Loaded(namespace, "".join(errors[:1]), tuple(dict.fromkeys(passed_over)))


def _module(name: str, outline: Outline) -> dict[str, Any]:
    """The namespace of a new module, with what we add to the reader's code."""
    module = sys.modules["checked_file"] = ModuleType("checked_file")
    namespace = vars(module)
    namespace.update(__file__=name, __package__=Path(name).parent.name)
    namespace.update({calling.TICK: calling.tick, OUTLINE: outline})
    namespace[UNPACK] = lambda value: value  # until it is lent another
    # They only show things, so do without them where they are not installed.
    namespace["tqdm"] = namespace["display"] = lambda thing, *_, **__: thing
    return namespace


def code_cells(source: str | bytes, name: str) -> dict[str, str]:
    """The source's code, by the file name that tracebacks will give it."""
    text = decode_source(source) if isinstance(source, bytes) else source
    text = text.removeprefix("\ufeff")
    if not name.lower().endswith(".ipynb"):
        return {name: text}
    return {
        f"cell {number}": dedent("".join(cell["source"]))
        for number, cell in enumerate(json.loads(text)["cells"], 1)
        if cell["cell_type"] == "code"
    }


def _compiled(
    text: str, filename: str, rewrite: Rewrite | None
) -> list[tuple[ast.stmt, CodeType]]:
    with calling.hushed():
        try:
            tree = ast.parse(text, filename)
        except SyntaxError:  # a notebook's magics, which exports to .py also keep
            tree = ast.parse(_MAGIC.sub(r"\1pass", text), filename)
        tree = calling.with_ticks(with_unpacking(rewrite(tree) if rewrite else tree))
        flags = __future__.annotations.compiler_flag  # they may name a missing import
        return [
            (node, compile(ast.Module([node], []), filename, "exec", flags))
            for statement in tree.body
            for node in _one_import_each(statement)
        ]


def _one_import_each(statement: ast.stmt) -> Iterator[ast.stmt]:
    """So that one name that is missing does not cost the rest of its line."""
    if isinstance(statement, ast.Import | ast.ImportFrom):
        for alias in statement.names:
            single = copy(statement)
            single.names = [alias]
            yield single
    else:
        yield statement


def _run(code: CodeType, namespace: dict[str, Any], where: str) -> str:
    try:
        with calling.hushed(_LOOP_SECONDS):
            exec(code, namespace)
    except calling.Overtime:
        return f"a long loop, cut short ({where})"
    except (Exception, SystemExit) as error:
        return calling.describe(error)
    return ""
