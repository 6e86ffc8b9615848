"""Diagnose a reader's own code by what it does. In the order of a check:

cli, worker          the command, and a process for each file
source, calling      run a file or notebook, in silence and against a deadline
outline, names       what its code shows, and what people call things
find                 the functions that may have a role
guesses, binding     what their parameters mean, and the call
layouts, answers     the usual ways to take data, and to give it back
reading              one choice of each, which puts a function into the lab's terms
search, loans        the reading that fits, with what this machine lacks lent to it
evidence, crashes    what it takes to call a function wrong
wrapper              what to offer when there is no verdict
judge, optimum       a verdict: by the lab's exact answers, or by where a fit ends
specs, mistakes      the right answers, and the wrong ones that have names
agreement            a file's functions against each other
blame, stand_ins     each fault laid where it starts
report, starter      verdicts as text, and the file of stubs
"""

from collections.abc import Callable

from logitlab.checker.report import Finding, Report


def check(*things: Callable[..., object], **functions: Callable[..., object]) -> Report:
    """Try your own functions or classes, and say what is wrong with them and why.

    Pass them under any names, as in `check(compute_cost, MyModel)`, and it works out
    what each is for and how to call it. Or say which of the lab's functions one
    stands for, as in `check(sigmoid=squash)`: `mse_gradient`, `gradient_descent_fit`,
    `sigmoid`, `cross_entropy_loss`, `logistic_gradient`, `logistic_fit`,
    `logistic_regression`, `predict` or `boundary_x2`. They run in this process, so an
    endless loop is yours to interrupt. `logitlab check FILE` stops one for you.
    """
    # Imported here to keep `import logitlab` quick.
    from logitlab.checker.blame import examine
    from logitlab.checker.find import find
    from logitlab.checker.specs import SPECS, absent

    if not (things or functions) or not functions.keys() <= SPECS.keys():
        raise ValueError(
            f"check takes functions or classes, and the keywords {', '.join(SPECS)}; "
            f"got {', '.join(functions) or 'none'}."
        )
    given = dict(functions)
    for thing in things:
        name = getattr(thing, "__name__", type(thing).__name__)
        given[f"{name} {len(given) + 1}" if name in given else name] = thing
    for thing in given.values():
        if not callable(thing):
            raise ValueError(
                "Pass the function or class itself, with no brackets after its name, "
                f"not {thing!r:.60}."
            )
    findings = [trial.finding for trial in examine(find(given, asked=True))]
    for place, finding in enumerate(findings):
        if str(getattr(given.get(finding.name), "__module__", "")).startswith(
            "logitlab."
        ):
            findings[place] = finding._replace(
                notes=("but this one is logitlab's own",)
            )
    judged = {finding.name.split(".")[0] for finding in findings}
    cause = "Neither its name nor its answers show what it is for. Use a keyword."
    findings += (
        Finding(name, "", "unchecked", cause) for name in given if name not in judged
    )
    return Report(tuple(findings), {"Not given": absent(f.role for f in findings)})
