"""Loading source text, as the command, the bug table and the page all do."""

import ast
import json
import subprocess
import sys

import pytest

from labsite.planted import SOLUTION
from logitlab.checker import starter
from logitlab.checker.source import check_source, load

SIGMOID = "import numpy as np\ndef sigmoid(z):\n    return 0.5 + np.tanh(z / 2) / 2\n"


def notebook(*cells):
    code = [{"cell_type": "code", "source": c.splitlines(True)} for c in cells]
    return json.dumps({"cells": [{"cell_type": "markdown", "source": "# Hi"}, *code]})


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("open('absent.csv')", "FileNotFoundError"),
        ("import absent", "No module named 'absent' (line 1)"),
        ("input()", "EOFError"),
        ("raise SystemExit(0)", "SystemExit: 0 (line 1)"),
        ("while True: pass", "a long loop, cut short (line 1)"),
        ("all(1 for _ in iter(int, 1))", "a long loop"),
    ],
)
def test_a_line_that_fails_is_passed_over(line, said):
    report = check_source(f"{line}\n{SIGMOID}")
    assert (report.verdicts, report.ok) == ({"sigmoid": "right"}, True)
    assert said in report.passed_over[0]
    assert "Passed over" in str(report)


@pytest.mark.parametrize(
    ("line", "tanh"),
    [
        ("from numpy import absent, tanh", "tanh"),
        ("import absent, numpy", "numpy.tanh"),
    ],
)
def test_a_missing_name_does_not_cost_the_rest_of_its_import(line, tanh):
    report = check_source(f"{line}\ndef sigmoid(z): return 0.5 + {tanh}(z / 2) / 2")
    assert report.verdicts == {"sigmoid": "right"}
    assert len(report.passed_over) == 1


def test_a_notebook_loads_with_its_magics_and_names_the_cell():
    source = notebook(
        "%matplotlib inline\n!pip install x\nfiles = !ls\nlen?",
        f"%%time\n{SIGMOID}",
        "%%bash\nls -l a b",
        "def predict(X, w):\n    return (X @ w\n    % 2) > oops",
    )
    report = check_source(source, "lab.ipynb")
    assert report.verdicts == {"sigmoid": "right", "predict": "wrong"}
    assert "(cell 5, line 3, in predict)" in report.findings[1].got
    assert len(report.passed_over) == 1
    assert str(report).startswith("predict")  # wrong comes first


def test_a_cell_may_be_indented():
    source = notebook(" import math", "  def sigmoid(z):\n   return math.tanh(z)")
    assert check_source(source, "lab.ipynb").verdicts == {"sigmoid": "wrong"}


def test_a_definition_that_does_not_parse_is_an_error_in_a_notebook_too():
    report = check_source(notebook(SIGMOID, "def predict(X, w)"), "lab.ipynb")
    assert "(cell 3, line 1)" in report.error
    assert (report.verdicts, report.ok) == ({"sigmoid": "right"}, False)


@pytest.mark.parametrize(
    ("source", "name"),
    [(SIGMOID.encode("utf-16"), "lab.py"), (SIGMOID, "a.ipynb"), ("[1]", "a.ipynb")],
)
def test_what_cannot_be_read_is_an_error(source, name):
    assert "saved as UTF-8" in check_source(source, name).error


def test_a_function_hidden_by_a_later_line_is_still_checked():
    report = check_source(SIGMOID + "sigmoid = sigmoid(0)")
    assert report.verdicts == {"sigmoid": "right"}


def test_stubs_and_our_own_functions_get_no_finding():
    source = starter.text() + "from logitlab import sigmoid\n"
    report = check_source(source)
    assert (report.findings, report.ok) == ((), True)
    assert report.skipped["Not found"] == ("sigmoid",)
    assert len(report.skipped["Not written yet"]) == 7


def test_an_endless_loop_is_stopped_without_a_process():
    loop = "    while True:\n        try: z = z\n        except: pass\n    error ="
    report = check_source(SOLUTION.replace("    error =", loop), seconds=0.5)
    wrong = [(f.name, f.got) for f in report.findings if f.verdict == "wrong"]
    assert wrong == [("logistic_gradient", "stopped after 0.5 s")]


def test_a_rewrite_is_what_runs():
    def divide_for_add(tree):
        return ast.parse(ast.unparse(tree).replace("+", "/"))

    assert load("x = 6 + 3", rewrite=divide_for_add).namespace["x"] == 2
    assert not check_source(SIGMOID, rewrite=divide_for_add).ok


def test_it_imports_nothing_that_the_page_lacks():
    program = f"""
import sys
from logitlab.checker.source import check_source
assert check_source({SIGMOID!r}).verdicts
print(*{{"matplotlib", "multiprocessing", "subprocess", "asyncio"}} & {{*sys.modules}})
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True)
    assert (done.stdout.strip(), done.returncode) == (b"", 0)
