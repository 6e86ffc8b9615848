"""Right answers pass however they are written; the textbook's are only fragile."""

import numpy as np
import pytest
from scipy.special import expit

import logitlab
from labsite.planted import load
from logitlab import check, core
from logitlab.checker.source import check_source
from logitlab.checker.specs import SPECS

PURE_PYTHON = """
import math

def sigmoid(t):
    if t >= 0:
        return 1 / (1 + math.exp(-t))
    return math.exp(t) / (1 + math.exp(t))

def dot(row, weights):
    return sum(a * b for a, b in zip(row, weights))

def cross_entropy_loss(rows, labels, weights):
    total = 0
    for row, label in zip(rows, labels):
        margin = dot(row, weights) * (1 if label == 1 else -1)
        total += max(-margin, 0) + math.log1p(math.exp(-abs(margin)))
    return total / len(rows)

def logistic_gradient(rows, labels, weights):
    errors = [sigmoid(dot(row, weights)) - label for row, label in zip(rows, labels)]
    return [dot(errors, column) / len(rows) for column in zip(*rows)]

def logistic_fit(rows, labels, alpha=0.01, rounds=100_000):
    weights = [0] * len(rows[0])
    for _ in range(rounds):
        slopes = logistic_gradient(rows, labels, weights)
        weights = [w - alpha * slope for w, slope in zip(weights, slopes)]
    return weights

def logistic_regression(rows, labels, a, b):
    bias, *weights = logistic_fit([[1, *row] for row in rows], labels, a, b)
    return weights, bias

def predict(rows, weights, cutoff=0.5):
    return [1 if sigmoid(dot(row, weights)) > cutoff else 0 for row in rows]

def boundary_x2(weights, x):
    return -(weights[0] + weights[1] * float(x)) / weights[2]
"""

EINSUM = """
import numpy as np

def sigmoid(z):
    return 0.5 + 0.5 * np.tanh(z / 2)

def cross_entropy_loss(A, t, theta):
    z = np.einsum("ij,j", A, theta)
    return np.mean(np.logaddexp(0, z) - t * z)

def logistic_gradient(A, t, theta):
    return np.einsum("ij,i", A, sigmoid(A @ theta) - t) / A.shape[0]

def logistic_fit(A, t, *, verbose=True, n_iter=500, learning_rate=1.0):
    theta = np.zeros(A.shape[1])
    for step in range(n_iter):
        theta -= learning_rate * logistic_gradient(A, t, theta)
        if step % (n_iter // 10) == 0:
            print(step)
    return theta

def logistic_regression(A, t, num_epochs=10, step_size=0.5):
    w, b = np.zeros(A.shape[1]), np.zeros(1)
    for _ in range(num_epochs):
        error = sigmoid(A @ w + b) - t
        w, b = w - step_size * error @ A / len(t), b - step_size * error.mean()
    return w, b

def predict(A, theta, *, threshold=0.5):
    return A @ theta > np.log(threshold / (1 - threshold))

def boundary_x2(theta, x, t=0.5):
    return np.polyval([-theta[1], np.log(t / (1 - t)) - theta[0]], x) / theta[2]
"""

TEXTBOOK = """
import numpy as np

def sigmoid(z):
    return 1 / (1 + np.exp(-z))

def cross_entropy_loss(X, y, w):
    p = sigmoid(X @ w)
    return -np.mean(y * np.log(p + 1e-9) + (1 - y) * np.log(1 - p + 1e-9))

def logistic_gradient(X, y, w):
    return X.T @ (sigmoid(X @ w) - y) / len(y)

def logistic_fit(X, y, lr=0.1, iters=2000):
    w = np.zeros(X.shape[1])
    for _ in range(iters):
        w -= lr * logistic_gradient(X, y, w)
    return w
"""

ALL_RIGHT = dict.fromkeys(SPECS, "right")


@pytest.mark.parametrize("source", [PURE_PYTHON, EINSUM], ids=["loops", "einsum"])
def test_a_right_solution_passes_in_silence(source, capsys):
    assert check_source(source).verdicts == dict.fromkeys(list(SPECS)[2:], "right")
    assert capsys.readouterr() == ("", "")


def test_the_package_passes_and_is_not_taken_for_the_readers_work():
    report = check(**{name: getattr(logitlab, name) for name in SPECS})
    assert report.verdicts == ALL_RIGHT
    assert str(report).count("logitlab's own") == len(SPECS)


@pytest.mark.parametrize(
    "sigmoid",
    [
        expit,
        np.vectorize(load(PURE_PYTHON).sigmoid),
        lambda z: [expit(value) for value in z],
        lambda z: 1 / (1 + np.exp(-np.clip(z, -500, 500))),
    ],
)
def test_other_right_sigmoids(sigmoid):
    assert check(sigmoid=sigmoid).verdicts == {"sigmoid": "right"}


def test_other_right_ways_to_fit():
    def single_precision(X, y, lr, iters, /):
        return core.logistic_fit(X, y, lr, iters).astype(np.float32)

    def penalised(X, y, alpha=0.0, lr=0.1, max_iter=10):
        assert alpha == 0
        return core.logistic_fit(X, y, lr, max_iter)

    for fit in (single_precision, penalised, lambda *args: core.logistic_fit(*args)):
        assert check(logistic_fit=fit).verdicts == {"logistic_fit": "right"}


def test_textbook_code_is_fragile_where_the_weakness_starts():
    result = check_source(TEXTBOOK)
    sigmoid, loss, gradient, fit = result.findings
    assert result.ok
    assert (sigmoid.verdict, loss.verdict) == ("fragile", "fragile")
    assert str(result).splitlines()[0] == str(sigmoid)
    assert "exp overflows" in str(sigmoid)
    assert (loss.expected, loss.got[:5]) == ("1000", "20.72")
    assert "epsilon" in loss.cause
    assert (gradient.verdict, fit.verdict) == ("right", "right")
    assert gradient.notes == ()


@pytest.mark.parametrize("epsilon", ["0", "1e-15", "1e-7", "3e-5", "1e-3"])
def test_any_epsilon_is_fragile_and_not_wrong(epsilon):
    source = TEXTBOOK.replace("1e-9", epsilon)
    assert check_source(source).verdicts["cross_entropy_loss"] == "fragile"


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("1 / (1 + math.exp(-z))", "overflows"),
        ("np.exp(z) / (1 + np.exp(z))", "overflows"),
        ("np.where(z > 0, 1 / (1 + np.exp(-z)), 1 - 1 / (1 + np.exp(z)))", "overflows"),
        ("1 / (1 + np.exp(-np.clip(z, -20, 20)))", "clip"),
    ],
)
def test_fragile_sigmoids(body, cause):
    source = f"import math, numpy as np\nsigmoid = lambda z: {body}"
    (finding,) = check_source(source).findings
    assert finding.verdict == "fragile"
    assert cause in finding.cause


def test_arrays_made_like_their_input_are_fragile_on_whole_numbers():
    def sigmoid(z):
        p = np.empty_like(z)
        p[:] = expit(z)
        return p

    def gradient(X, y, w):
        slopes = np.zeros_like(w)
        slopes[:] = core.logistic_gradient(X, y, w)
        return slopes

    for finding in check(sigmoid=sigmoid, logistic_gradient=gradient).findings:
        assert finding.verdict == "fragile"
        assert "Whole numbers" in finding.cause


def test_the_labs_fit_may_stop_early_but_is_told_so():
    def fit(X, y, lr, iters):
        w = np.zeros(X.shape[1])
        for _ in range(iters):
            slope = core.logistic_gradient(X, y, w)
            if np.abs(slope).max() < 0.01:
                break
            w = w - lr * slope
        return w

    (finding,) = check(logistic_fit=fit).findings
    assert finding.verdict == "right"
    assert "stops early" in finding.notes[0]


def test_a_loss_of_p_gets_advice_that_it_can_follow():
    def loss(y, p):
        return -np.mean(np.log(np.where(y, p, 1 - p)))

    def clipped_loss(y, p):
        return loss(y, np.clip(p, 1e-12, 1 - 1e-12))

    before, after = check(loss, clipped_loss).findings
    assert (before.verdict, after.verdict) == ("fragile", "right")
    assert "Clip p" in before.cause
