"""Code that ran on its author's machine is judged here too, and the report says how."""

import numpy as np
import pytest

from checked import FIT, GRADIENT, HEAD, findings
from logitlab import check
from logitlab.checker.source import check_source, load

MATRIX_FIT = """
def fit(data, labels, lr, iters):
    X, y = np.mat(data), np.mat(labels).T
    w = np.zeros((X.shape[1], 1))
    for _ in range(iters):
        w = w - lr * X.T * (sigmoid(X * w) - y) / len(y)
    return w
"""
# Each has an array of one number where a number belongs.
UNPACKED = """
import math
def gradient(X, y, w):
    slope = np.zeros(len(w))
    for j in range(len(w)):
        slope[j] = X[:, [j]].T @ (sigmoid(X @ w) - y) / len(y)
    return slope
def loss(X, y, w):
    scores = np.reshape(X @ w, (-1, 1))
    return np.mean([math.log(1 + np.exp(z)) - t * z for z, t in zip(scores, y)])
"""
needs_numpy_2 = pytest.mark.skipif(hasattr(np, "mat"), reason="NumPy 1 has these")


@needs_numpy_2
@pytest.mark.parametrize(
    ("source", "name"),
    [
        (MATRIX_FIT, "mat"),
        ("from numpy import *" + MATRIX_FIT.replace("np.mat", "mat"), "mat"),
        ("from numpy import mat" + MATRIX_FIT.replace("np.mat", "mat"), "mat"),
        (FIT.replace("]), 0", "]), np.float_(0)"), "float_"),
        (FIT.replace("]), 0", "], np.float), 0"), "float"),
        (FIT.replace("miss.mean()", "np.asscalar(miss.mean())"), "asscalar"),
    ],
)
def test_a_name_that_numpy_dropped_is_lent(source, name):
    _, fit = findings(source)
    assert fit.verdict == "right"
    assert fit.notes[-1] == f"on an older NumPy, which had {name}"
    assert not hasattr(np, name)
    _, climbing = findings(source.replace("- lr", "+ lr"))
    assert (climbing.verdict, climbing.cause[:9]) == ("wrong", "It climbs")


def test_an_array_of_one_number_may_stand_for_a_number():
    _, loss, gradient = findings(UNPACKED)
    assert (loss.verdict, gradient.verdict) == ("fragile", "right")
    gradient = findings(UNPACKED.replace("sigmoid(X @ w)", "X @ w"))[2]
    assert (gradient.verdict, gradient.cause[:14]) == ("wrong", "The sigmoid is")


def test_a_longer_array_may_not():
    gradient = findings(UNPACKED.replace("X[:, [j]].T", "X.T"))[2]
    assert gradient.verdict == "unchecked"


@pytest.mark.parametrize(
    ("head", "note"),
    [
        ("import numpy as np\nfrom absent import sigmoid\n",
         "if the missing sigmoid is right"),
        (HEAD.replace("numpy", "absent.numpy"), "with NumPy for the missing np"),
        ("import numpy as np\nfrom absent import tanh\n"
         "def sigmoid(z): return (1 + tanh(z / 2)) / 2\n",
         "with NumPy for the missing tanh"),
    ],
)  # fmt: skip
def test_what_a_missing_package_would_have_given_is_lent(head, note):
    *_, gradient = check_source(head + GRADIENT).findings
    assert (gradient.verdict, gradient.notes) == ("right", (note,))
    *_, swapped = check_source(head + GRADIENT.replace("- y", "- (1 - y)")).findings
    assert (swapped.verdict, swapped.notes) == ("wrong", (note,))


def test_what_was_never_imported_is_not_lent():
    assert check_source(GRADIENT).verdicts == {"gradient": "wrong"}
    helper = "def f(z): return 1 / (1 + np.exp(-z))"
    assert check_source(helper).verdicts == {}


def test_the_labs_own_functions_must_run_on_this_numpy():
    source = HEAD.replace("-z", "-z.astype(np.float)")
    assert check_source(source).verdicts == {"sigmoid": "wrong"}


def test_a_loan_is_taken_back():
    own = load("from absent import sigmoid\n" + GRADIENT).namespace
    assert check(own["gradient"]).verdicts == {"gradient": "right"}
    assert "sigmoid" not in own
