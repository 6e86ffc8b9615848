"""Whether a crash is the function's own, or may come from what we gave it."""

import dis
import inspect
import re
import traceback
from collections.abc import Mapping
from types import FrameType

from logitlab.checker.find import Candidate
from logitlab.checker.loans import RETIRED
from logitlab.checker.outline import Absent, methods, reach
from logitlab.checker.reading import Fault, Reading
from logitlab.checker.specs import FITS

# A number called, a function indexed, an argument left out, or an @ for a *.
_MISCALLED = re.compile(
    r"(?<!NoneType)' object is not callable|(function|method)' object"
    r"|\(\) missing|for @: (?!.*NoneType)|matmul.*not have enough dimensions"
)
# Not a failure to broadcast: some mix of shapes that we have not tried may avoid that.
_MISSHAPEN = re.compile("not aligned|matmul")
_SETTERS = {"setattr", "__dict__", "vars"}


def telling_crash(faults: Mapping[Reading, Fault]) -> tuple[Reading, bool]:
    """Of readings that all crash, the one to show, and whether it is unavoidable."""

    def progress(reading: Reading) -> list[tuple[int, int]]:
        scope, error = reading.binding.candidate.scope, faults[reading].error
        frames = traceback.walk_tb(getattr(error, "__traceback__", None))
        own = (frame for frame, _ in frames if frame.f_globals is scope)
        return [(frame.f_code.co_firstlineno, frame.f_lasti) for frame in own]

    # A wrong layout stops it before its own slip does.
    furthest = max(faults, key=progress)
    # But transposed data may broadcast its way past a missing .T, only to fail later.
    if furthest.layout.transposed and "broadcast" in faults[furthest].got:
        furthest = max((r for r in faults if not r.layout.transposed), key=progress)
    return furthest, is_unavoidable(faults[furthest].error, furthest)


def is_for_want_of_a_line(error: BaseException | None, c: Candidate) -> bool:
    """Whether it lacks a name that the file's top level may have set or imported."""
    return type(error) is NameError and bool({error.name, "*"} & c.outline.assigned)


def is_unavoidable(error: BaseException | None, reading: Reading) -> bool:
    """Whether it would crash like this with the reader's own data and packages too."""
    c = reading.binding.candidate
    if isinstance(error, NotImplementedError):
        return True
    if type(error) is NameError:
        return c.claimed and not is_for_want_of_a_line(error, c)
    if not (c.claimed and c.logistic):
        return False
    if isinstance(error, AttributeError):
        return _is_never_set(error, c)
    if isinstance(error, UnboundLocalError):
        return _is_read_first(error)
    # The rest depend on the call, so it must be sure, and fail on a long table too.
    X, *rest = max(reading.spec.ordinary, key=lambda case: len(case.args[0])).args
    try:
        reading.run((X, rest[0], 0.01, 1000) if c.role in FITS else (X, *rest))
    except Fault as fault:
        sizes = set(map(int, re.findall(r"\d+", str(fault.error))))
        ours = (
            reading.layout.is_usual
            and len(X) in sizes
            and sizes <= {0, 1, 2, 3, len(X)}
        )
        return (reading.binding.sure and type(fault.error) is type(error)) and bool(
            isinstance(error, RecursionError)
            or _is_a_miscall(str(error), c)
            or (_MISSHAPEN.search(str(error)) and ours)
        )
    return False


def _last_frame(error: BaseException) -> FrameType:
    *_, (frame, _) = traceback.walk_tb(error.__traceback__)
    return frame


def _is_read_first(error: UnboundLocalError | AttributeError) -> bool:
    """If it is set further up, some option or other data may lead there."""
    frame = _last_frame(error)
    above = (s for s in dis.get_instructions(frame.f_code) if s.offset < frame.f_lasti)
    store = "STORE_ATTR" if isinstance(error, AttributeError) else "STORE"
    stored = " ".join(s.argrepr for s in above if s.opname.startswith(store))
    return not any(f"'{name}'" in str(error) for name in re.findall(r"\w+", stored))


def _is_a_miscall(message: str, c: Candidate) -> bool:
    """A library may drop a parameter, so too many count only for the file's own."""
    named = re.search(r"(\w+)\(\) (takes|got)", message)
    if not named:
        return bool(_MISCALLED.search(message))
    callee = getattr(c.owner, named[1], c.scope.get(named[1]))
    return getattr(callee, "__globals__", None) is c.scope


def _is_never_set(error: AttributeError, c: Candidate) -> bool:
    if inspect.ismodule(error.obj):  # but an older release of it may have had the name
        retired = "NumPy" in str(error) or error.name in RETIRED
        return not retired and error.obj.__name__ in ("numpy", "math")
    if type(error.obj) is not c.owner or isinstance(error.obj, Absent):
        return False
    if f".{error.name}" in c.outline.assigned or c.outline.words.keys() & _SETTERS:
        return False
    crashed = _last_frame(error).f_code
    return _is_read_first(error) and not any(
        name == error.name or error.name in reach(method, None, "STORE_ATTR")
        for family in (c.owner, *c.owner.__subclasses__())
        for name, method in methods(family).items()
        if method.__code__ is not crashed
    )
