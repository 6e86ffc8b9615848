"""Under a reader's own names, a wrong sigmoid does not condemn what calls it."""

import pytest

from logitlab.checker.source import check_source


@pytest.mark.parametrize(
    ("name", "exp"),
    [("sigmoid", "np.exp"), ("activation", "np.exp"), ("sigmoid", "math.exp")],
)
def test_a_method_is_not_blamed_for_the_sigmoid_beside_it(name, exp):
    report = check_source(f"""
import math, numpy as np
class Model:
    def {name}(self, z):
        return 1 / (1 + {exp}(z))
    def fit(self, X, y, lr, epochs):
        self.w = np.zeros(X.shape[1])
        for _ in range(epochs):
            p = np.array([self.{name}(z) for z in X @ self.w])
            self.w -= lr * X.T @ (p - y) / len(y)
    def predict(self, X):
        return [self.{name}(z) > 0.5 for z in X @ self.w]
""")
    assert [f.verdict for f in report.findings] == ["wrong", "right", "right"]


def test_blame_follows_a_method_that_is_kept_under_another_name():
    report = check_source("""
import numpy as np
class Model:
    def __init__(self):
        self.logistic = self.sigmoid
    def sigmoid(self, z):
        return 1 / (1 + np.exp(z))
    def predict(self, X, w):
        return self.logistic(X @ w) > 0.5
""")
    assert report.verdicts == {"Model.sigmoid": "wrong", "Model.predict": "right"}


def test_a_fragile_loss_is_judged_although_its_sigmoid_is_wrong():
    source = """
import numpy as np
def sigmoid(z):
    return 1 / 1 + np.exp(z)
def cost(X, y, w, b):
    p = sigmoid(X @ w + b)
    return -np.mean(y * np.log(p) + (1 - y) * np.log(1 - p))
"""
    _, cost = check_source(source).findings
    assert (cost.verdict, cost.notes) == ("fragile", ("once sigmoid is mended",))
    _, cost = check_source(source.replace("-np.mean", "np.mean")).findings
    assert (cost.verdict, cost.cause[:14]) == ("wrong", "The minus sign")
