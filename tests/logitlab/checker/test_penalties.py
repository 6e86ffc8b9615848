"""A penalty must pull inwards, and a gradient must be the slope of its loss."""

import pytest

from checked import findings
from labsite.planted import SOLUTION
from logitlab.checker.source import check_source


def test_a_penalty_inside_a_fit_must_pull_inwards():
    source = """
def train(X, y, lr, epochs, l2=0.1):
    w = np.zeros(X.shape[1])
    for _ in range(epochs):
        w -= lr * (X.T @ (sigmoid(X @ w) - y) + l2 * w) / len(y)
    return w
"""
    assert findings(source)[1].verdict == "right"
    assert "pushes the weights out" in findings(source.replace("+ l2", "- l2"))[1].cause


def test_a_class_may_add_its_penalty_outside_its_gradient():
    source = """
class Model:
    def __init__(self, l2=0.1):
        self.l2 = l2
    def loss(self, X, y, w):
        return np.mean(np.logaddexp(0, X @ w) - y * (X @ w)) + self.l2 * w @ w
    def gradient(self, X, y, w):
        return X.T @ (sigmoid(X @ w) - y) / len(y)"""
    assert findings(source)[2].verdict == "right"
    assert findings(source + " + 2 * self.l2 * w")[2].verdict == "right"
    assert findings(source + " + self.l2 * w")[2].verdict == "wrong"


@pytest.mark.parametrize(
    ("in_loss", "in_gradient", "verdict"),
    [
        ("l2 / 2", "l2", "right"),
        ("l2", "l2", "wrong"),
        ("l2 / 2", "0", "wrong"),
        ("0", "l2", "wrong"),
    ],
)
def test_the_homework_is_held_to_its_own_loss(in_loss, in_gradient, verdict):
    source = f"""{SOLUTION}
def penalised_loss(X, y, w, l2):
    return cross_entropy_loss(X, y, w) + {in_loss} * w[1:] @ w[1:]
def penalised_gradient(X, y, w, l2):
    return logistic_gradient(X, y, w) + {in_gradient} * np.r_[0, w[1:]]
"""
    assert check_source(source).verdicts["penalised_gradient"] == verdict


@pytest.mark.parametrize(
    ("options", "in_loss", "verdict"),
    [
        ("", "l2 * abs(w).sum()", "unchecked"),
        (", kind='none'", "(kind == 'ridge') * l2 / 2 * w @ w", "right"),
    ],
)
def test_a_gradient_may_go_with_some_other_loss(options, in_loss, verdict):
    source = f"""
def loss(X, y, w, l2{options}):
    return np.mean(np.logaddexp(0, X @ w) - y * (X @ w)) + {in_loss}
def gradient(X, y, w, l2):
    return X.T @ (sigmoid(X @ w) - y) / len(y) + l2 * w
"""
    assert findings(source)[2].verdict == verdict


def test_a_gradients_penalty_must_pull_inwards_with_no_loss_beside_it():
    source = (
        "def grad(X, y, w, l2): return X.T @ (sigmoid(X @ w) - y) / len(y) + l2 * w"
    )
    assert findings(source)[1].verdict == "right"
    assert "pushes the weights out" in findings(source.replace("+ l2", "- l2"))[1].cause
