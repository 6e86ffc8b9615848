"""Judge several functions, and lay each fault where it starts.

A function that fails is tried again with stand-ins for the other faulty ones. What
still fails then is its own doing.
"""

import math
from collections.abc import Callable, Mapping
from contextlib import suppress

from logitlab.checker.agreement import cross_examine
from logitlab.checker.calling import Overtime, hushed
from logitlab.checker.find import Candidate
from logitlab.checker.judge import ONLY_WARNS, Trial, judge
from logitlab.checker.layouts import ROWS
from logitlab.checker.report import Finding
from logitlab.checker.search import try_candidate
from logitlab.checker.specs import SPECS
from logitlab.checker.stand_ins import NoStandIn, mended
from logitlab.checker.wrapper import settled, unchecked

Trials = dict[Candidate, Trial]
_SCALARS_ONLY = (
    "It takes one number at a time, but {} gives it an array. Use NumPy's functions, "
    "not the math module or an `if`."
)


def examine(
    candidates: list[Candidate],
    seconds: float = math.inf,
    announce: Callable[[str], None] = lambda name: None,
    fatal: Mapping[str, str] = {},
) -> list[Trial]:
    """A trial for each function and role that has one, in the lab's order.

    `announce` hears each name before it is run. Those in `fatal` are never called.
    """
    examiner = _Examiner(candidates, seconds, announce, fatal)
    first = _relevant({c: examiner.tried(c)[0] for c in candidates})
    with hushed(seconds), suppress(Overtime):
        first = {c: cross_examine(t, [*first.values()]) for c, t in first.items()}
    first = {c: examiner.with_arrays(c, first) for c in first}
    return settled({c: examiner.own_share(c, first) for c in first})


class _Examiner:
    """Tries functions, and never again runs one that has hung."""

    def __init__(
        self,
        candidates: list[Candidate],
        seconds: float,
        announce: Callable[[str], None],
        fatal: Mapping[str, str],
    ):
        self.candidates, self.seconds, self.announce = candidates, seconds, announce
        self.halted = {
            c: _halted(c, fatal[c.name]) for c in candidates if c.name in fatal
        }

    def tried(
        self, c: Candidate, faulty: Trials | None = None, peers: Trials | None = None
    ) -> tuple[Trial, list[Trial]]:
        """Its trial with stand-ins for the faulty, and those of them that it calls."""
        if c in self.halted:
            return self.halted[c], []
        self.announce(c.name)
        faulty = (faulty or {}) | {o: t for o, t in self.halted.items() if o.claimed}
        try:
            with hushed(self.seconds), mended(c, self.candidates, faulty) as called:
                trial = try_candidate(c)
                trial = cross_examine(trial, [*peers.values()]) if peers else trial
        except Overtime:
            self.halted[c] = _halted(c, f"stopped after {self.seconds:g} s")
            return self.halted[c], []
        needed = [faulty[other] for other in called]
        if isinstance(trial.error, NoStandIn):
            cause = f"It calls {trial.error}. Mend that first."
            return Trial(Finding(c.name, c.role, "unchecked", cause)), needed
        return trial.saying(notes=(*trial.finding.notes, *_provisos(needed))), needed

    def with_arrays(self, c: Candidate, first: Trials) -> Trial:
        """One number at a time is right for a sigmoid, until a caller passes more."""
        trial = first[c]
        if (
            c.role == "sigmoid"
            and trial.sound
            and trial.reading
            and trial.reading.layout.holder == ROWS
        ):
            crashed = (o for o, t in first.items() if t.error and not t.sound)
            for caller in crashed:
                if self.tried(caller, {c: trial})[0].sound:
                    with hushed():
                        refusal = judge(trial.reading.laid_out(holder=""))
                    return refusal.saying(cause=_SCALARS_ONLY.format(caller.name))
        return trial

    def own_share(self, c: Candidate, first: Trials) -> Trial:
        """Its trial, without any flaw that it only inherits."""
        trial, flaws = first[c], ("wrong", "fragile")
        faulty = {o: t for o, t in first.items() if t.finding.verdict in flaws}
        others = [t for other, t in faulty.items() if other is not c]
        if not any(_may_cause(other, trial) for other in others):
            return trial
        second, needed = self.tried(c, faulty, first)
        if any(t.wrong for t in needed) and not trial.sound:
            # The second shows this function's own mistake unmixed, unless it crashes.
            return trial if second.error and not trial.error else second
        return second if needed and second.finding.verdict == "right" else trial


def _may_cause(flaw: Trial, trial: Trial) -> bool:
    if ONLY_WARNS in flaw.finding.notes:
        return trial.finding.verdict == "fragile"
    return bool(trial.error) or 0 < trial.finding.severity <= flaw.finding.severity


def _relevant(trials: Trials) -> Trials:
    """Of a function's roles, those with a verdict, or else the one that it claims."""
    judged = [c for c, t in trials.items() if t.sound or (t.wrong and not t.error)]
    done = {c.name for c in judged}
    keep = [c for c in trials if c in judged or (c.claimed and c.name not in done)]
    return {c: trials[c] for c in keep}


def _provisos(needed: list[Trial]) -> list[str]:
    return [
        f"once {t.finding.name} is {'written' if t.unwritten else 'mended'}"
        for t in needed
        if ONLY_WARNS not in t.finding.notes
    ]


def _halted(c: Candidate, how: str) -> Trial:
    cause = (
        "Is there an endless loop or a crash? The command has --timeout for slow code."
    )
    if c.name != c.role:  # it may be meant for a long run
        return unchecked(c, f"It gave no answer: {how}. {cause}")
    chapter = SPECS[c.role].chapter
    return Trial(Finding(c.name, c.role, "wrong", cause, got=how, reread=chapter))
