"""Check a file in a process of its own, which can be stopped and started again."""

import multiprocessing
import os
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from logitlab.checker.report import Report

_RESTARTS = 4
_GRACE = 1  # seconds in which the check can stop a loop itself, and need no restart


def check_file(path: Path, seconds: float) -> Report:
    """Each top-level statement may take `seconds`, and so may each function."""
    fatal: dict[str, str] = {}
    for _ in range(1 + _RESTARTS):
        if report := _supervise(path, seconds, fatal):
            return report
    return Report(error="; ".join(f"{stage}: {how}" for stage, how in fatal.items()))


def _supervise(path: Path, seconds: float, fatal: dict[str, str]) -> Report | None:
    """The report; or None, having added the stage that hung or died to `fatal`."""
    context = multiprocessing.get_context("spawn")  # the one method every system has
    inbox, outbox = context.Pipe(duplex=False)
    args = path, seconds, fatal, outbox.send
    process = context.Process(target=_work, args=args, daemon=True)
    with inbox:
        with outbox:
            process.start()
        stage, limit = "start", None  # our own start-up is not the reader's time
        try:
            while inbox.poll(limit):
                stage, limit = inbox.recv(), seconds + _GRACE
                if isinstance(stage, Report):
                    return stage
            fatal[stage] = f"stopped after {seconds:g} s"
        except (EOFError, BrokenPipeError):  # the second is how Windows says it
            fatal[stage] = "the Python process ended"
        finally:
            process.kill()
            process.join()
    return None


def _work(
    path: Path, seconds: float, fatal: dict[str, str], send: Callable[[Any], None]
) -> None:
    # Imported here, so that the command does not wait for what only a worker needs.
    from logitlab.checker.source import Watch, check_source

    watch = Watch(send, fatal)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    os.environ["MPLBACKEND"] = "Agg"  # plt.show() then returns at once
    sink = os.open(os.devnull, os.O_WRONLY)
    for stream in (1, 2):  # compiled code and child processes bypass sys.stdout
        os.dup2(sink, stream)
    folder = path.resolve().parent
    sys.path = [str(folder), *sys.path, str(folder.parent)]  # it may be in a package
    sys.argv = [str(path)]
    try:
        source = path.read_bytes()
    except OSError as error:
        return send(Report(error=f"{path}: {error.strerror}."))
    return send(check_source(source, str(path.resolve()), seconds=seconds, watch=watch))


def _end_with_parent() -> None:
    """Don't leave an endless loop running if the command itself is killed."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
