"""Running a reader's code: in silence, against a deadline, with its errors caught."""

import ast
import io
import math
import os
import random
import sys
import traceback
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from time import monotonic
from types import FrameType
from typing import Any

import numpy as np

TICK = "__tick__"
_deadlines = [math.inf]


class Overtime(BaseException):
    """A deadline passed. Not an Exception, so that a reader's code lets it through."""


def tick() -> bool:
    if monotonic() > _deadlines[-1]:
        raise Overtime
    return True


def with_ticks(tree: ast.Module) -> ast.Module:
    """Make each loop watch the deadline. The page has no other way to stop one."""
    for node in list(ast.walk(tree)):
        call = ast.Call(ast.Name(TICK, ast.Load()), [], [])
        if isinstance(node, ast.For | ast.While):
            node.body.insert(0, ast.Expr(call))
        elif isinstance(node, ast.comprehension):
            node.ifs.insert(0, call)
    return ast.fix_missing_locations(tree)


def reseed() -> None:
    random.seed(0)
    np.random.seed(0)  # noqa: NPY002


@contextmanager
def hushed(seconds: float = math.inf) -> Iterator[None]:
    """Keep a reader's code from printing, showing figures or waiting for input.

    Its loops stop after `seconds`, and its random numbers are the same every time.
    """
    with ExitStack() as stack:
        sink = stack.enter_context(Path(os.devnull).open("w", encoding="utf-8"))
        stack.enter_context(redirect_stdout(sink))
        stack.enter_context(redirect_stderr(sink))
        stack.enter_context(warnings.catch_warnings(action="ignore"))
        stack.callback(np.seterr, **np.seterr(all="ignore"))
        stack.callback(setattr, sys, "stdin", sys.stdin)
        sys.stdin = io.StringIO()
        stack.callback(random.setstate, random.getstate())
        stack.callback(np.random.set_state, np.random.get_state())  # noqa: NPY002
        reseed()
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            before = set(pyplot.get_fignums())
            stack.callback(
                lambda: [*map(pyplot.close, {*pyplot.get_fignums()} - before)]
            )
            stack.callback(setattr, pyplot, "show", pyplot.show)
            vars(pyplot)["show"] = lambda *args, **kwargs: None
        _deadlines.append(monotonic() + seconds)
        stack.callback(_deadlines.pop)
        yield


@contextmanager
def first_frame(scope: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Yields a dict, to hold the variables of the first function called in `scope`."""
    variables: dict[str, Any] = {}
    frames, before = [], sys.getprofile()

    def keep(frame: FrameType, *_: Any) -> None:
        if frame.f_globals is scope:
            frames.append(frame)
            sys.setprofile(None)

    if before is None:  # a profiler at work cannot be put back
        sys.setprofile(keep)
    try:
        yield variables
    finally:
        if before is None:
            sys.setprofile(None)
    variables.update(frames[0].f_locals if frames else {})


def place(filename: str | None, line: int | None) -> str:
    """Where a line is. A notebook's cells are compiled as files named "cell 1", ..."""
    return (
        f"{filename}, line {line}" if str(filename)[:5] == "cell " else f"line {line}"
    )


def describe(error: BaseException) -> str:
    """An exception in one line, with the last place it passed in the reader's file."""
    text = f"{type(error).__name__}: {error!s:.300}".removesuffix(": ")
    frames = [
        (frame, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_globals.get("__package__") != __package__
    ]
    if not frames:
        return text
    frame, line = [f for f in frames if f[0].f_globals is frames[0][0].f_globals][-1]
    inside = (
        "" if frame.f_code.co_name == "<module>" else f", in {frame.f_code.co_name}"
    )
    return f"{text} ({place(frame.f_code.co_filename, line)}{inside})"


def show(value: Any, digits: int = 4) -> str:
    """A value on one line, with long sequences cut short."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list | tuple):
        parts = [show(item, digits) for item in value[:8]]
        text = ", ".join(parts) + (f", ... {len(value)} in all" if value[8:] else "")
        return f"[{text}]" if isinstance(value, list) else f"({text})"
    return f"{value:.{digits}g}" if isinstance(value, float) else f"{value!r:.60}"
