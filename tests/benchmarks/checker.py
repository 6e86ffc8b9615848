"""Time the whole `logitlab check` command, start-up included. Prints Markdown."""

import statistics
import subprocess
import sys
import time
import tomllib
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from labsite import planted

CONVENTIONS = Path(__file__).parents[1] / "logitlab/checker/conventions.toml"
HEAD = "import numpy as np\ndef sigmoid(z):\n    return 1 / (1 + np.exp(-z))\n"


def seconds(folder, expected_status):
    start = time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-m", "logitlab", "check", folder], capture_output=True
    )
    assert done.returncode == expected_status, done
    return time.perf_counter() - start


def main():
    bugs = {bug.title: bug.source for bug in planted.BUGS}
    styles = tomllib.loads(CONVENTIONS.read_text(encoding="utf-8"))
    own = {name: HEAD + style["source"] for name, style in styles.items()}
    # Without those that would time importing pandas.
    own = {name: source for name, source in own.items() if "pandas" not in source}
    model = own["class_with_attributes"]
    buggy_model = model.replace("weights -= self", "weights = -self")
    mixed = list(islice(cycle([*own.values(), *bugs.values()]), 60))
    jobs = {  # sources, exit status, runs, target
        "The lab's file, all right": ([planted.SOLUTION], 0, 11, 0.5),
        "The lab's file, with a wrong sigmoid": ([bugs["σ(−z) for σ(z)"]], 1, 11, 0.5),
        "A class under its own names": ([model], 0, 5, 2),
        "That class, with a bug that has no name": ([buggy_model], 1, 5, 2),
        "60 files, right and wrong, in many conventions": (mixed, 1, 1, 30),
    }
    print("| Checked | Runs | Median | Target |\n|---|--:|--:|--:|")
    for title, (sources, status, runs, target) in jobs.items():
        with TemporaryDirectory() as folder:
            for number, source in enumerate(sources):
                Path(folder, f"{number}.py").write_text(source, encoding="utf-8")
            median = statistics.median(seconds(folder, status) for _ in range(runs))
        print(f"| {title} | {runs} | {median:.2f} s | {target} s |")


if __name__ == "__main__":
    main()
