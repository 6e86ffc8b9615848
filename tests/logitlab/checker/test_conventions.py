"""Code as people write it: right code passes, and a bug is laid at one function."""

import tomllib
from pathlib import Path

import pytest

from labsite.planted import SOLUTION
from logitlab import check, core
from logitlab.checker.source import check_source, load

HEAD = "import numpy as np\ndef sigmoid(z):\n    return np.exp(-np.logaddexp(0, -z))\n"
STYLES = tomllib.loads(Path(__file__).with_name("conventions.toml").read_text("utf-8"))
BUGS = [(name, *bug) for name, style in STYLES.items() for bug in style.get("bugs", [])]


def findings(source):
    return check_source(HEAD + source, seconds=60).findings


@pytest.mark.parametrize("name", STYLES)
def test_right_code_passes(name):
    found = findings(STYLES[name]["source"])
    assert {f.name for f in found} == {"sigmoid", *STYLES[name]["passes"]}
    assert [f for f in found if f.verdict not in ("right", "fragile")] == []


@pytest.mark.parametrize(("name", "right", "wrong", "culprit", "cause"), BUGS)
def test_a_bug_is_found_and_only_its_function_blamed(
    name, right, wrong, culprit, cause
):
    before, after = STYLES[name]["source"].split(right)
    blamed = [f for f in findings(before + wrong + after) if f.verdict == "wrong"]
    assert [f.name for f in blamed] == [culprit]
    assert cause in blamed[0].cause


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("def fit(table, column_names, how, a, k): sigmoid(table)", "what to pass"),
        ("def fit(X, y, lr, iters):\n    print(sigmoid(X))", "None"),
        ("def fit(X, y):\n    return sigmoid(X.iloc[:, 0].to_tensor())", "no attr"),
        ("def fit(X, y):\n    return sigmoid(X @ np.zeros(784))", "784"),
        ("def fit(X, y):\n    assert len(X) > 1000\n    sigmoid(X)", "AssertionError"),
        ("from absent import bar\ndef fit(X, y):\n    return sigmoid(bar(X))", "bar"),
        ("def loss(y, p):\n    return np.mean((y - p) ** 2)", "another model"),
        ("def loss(y, p):\n    return -np.log(p[range(len(p)), y]).sum()", "another"),
        ("X, y = f()\ndef loss(w):\n    return np.log(X[70] @ w) * y", "IndexError"),
        ("def fit(X, y, lr, iters, k=2):\n    return k * sigmoid(X[0])", "is fixed"),
        ("def loss(X, y, w):\n    return np.log(sigmoid(X @ w)) * k\nk = f()", "'k'"),
        ("def grad(X, y, w):\n    return X.T * (sigmoid(X * w) - y) / len(y)", ""),
        ("def fit(path, lr, iters):\n    return sigmoid(open(path))", "what to pass"),
        ("def train(X, y):\n    return 0.001 * X.T @ (y - sigmoid(0 * y))", "is fixed"),
        ("def train(X, y):\n    while True:\n        sigmoid(X)", "stopped after"),
    ],
)  # fmt: skip
def test_what_it_cannot_work_out_is_unchecked_and_does_not_fail(source, reason):
    report = check_source(HEAD + source, seconds=0.3 if "while" in source else 60)
    _, finding = report.findings
    assert finding.verdict == "unchecked"
    assert reason in finding.cause
    assert finding.wrapper.startswith(f"def my_{finding.role}(X, y, ")
    assert report.ok
    assert list(report.verdicts) == ["sigmoid"]


CRASH = """
class Model:
    def __init__(self, lr=0.1, epochs=100, C=1):
        self.lr, self.epochs = lr, epochs
    def errors(self, X, y):
        return sigmoid(X @ self.w) - y
    def fit(self, X, y):
        self.w, history = np.zeros(X.shape[1]), []
        for _ in range(self.epochs):
            step = np.dot(X.T, self.errors(X, y)) / len(y)
            self.w = self.w - self.lr * step
            history.append(step)
"""


@pytest.mark.parametrize(
    ("right", "wrong", "error", "line"),
    [
        ("X.T, self", "X, self", "ValueError: shapes", 13),
        ("step = np", "step += np", "UnboundLocalError", 13),
        ("self.lr * step", "self.lr(step)", "TypeError", 14),
        ("self.lr * step", "self.lr @ step", "ValueError: matmul", 14),
        ("append(step)", "append[step]", "TypeError", 15),
        ("errors(self, X, y)", "errors(X, y)", "TypeError", 13),
        ("np.zeros", "np.zeroes", "AttributeError", 11),
        ("self.lr * step", "self.rate * step", "AttributeError", 14),
        ("sigmoid(X @ self.w) - y", "sigmoid(self.errors(X, y))", "RecursionError", 9),
    ],
)
def test_a_crash_in_every_reading_is_wrong(right, wrong, error, line):
    assert findings(CRASH)[1].verdict == "right"
    fit = findings(CRASH.replace(right, wrong))[1]
    assert fit.verdict == "wrong"
    assert fit.got.startswith(error)
    assert f"(line {line}, in " in fit.got


@pytest.mark.parametrize(
    ("plain", "particular"),
    [
        ("np.zeros(X.shape[1])", "np.zeros(5)"),
        ("np.zeros(X.shape[1])", "np.zeros(10)"),
        ("np.zeros(X.shape[1])", "np.zeros(30)"),
        ("np.zeros(X.shape[1])", "np.zeros(X.shape[1], np.float_)"),
        ("np.zeros(X.shape[1])", "np.zeros(X.toarray().shape[1])"),
        ("np.zeros(X.shape[1])", "np.zeros(X.shape[2])"),
        ("np.zeros(X.shape[1])", "np.zeros(X.shape[1], retired=True)"),
        ("step = np", "for _ in range(len(y) // 64): step = np"),
        ("np.dot(X.T, self.errors(X, y))", "self.errors(X, y)"),
        ("step = np", "if self.lr > 5: step = np"),
        ("X @ self.w) - y", "X * self.w) - y  # X is a csr_matrix"),
        ("history.append(step)", "history.append(_ % (self.epochs // 1000))"),
        ("self.lr * step", "self.lr * step * self.scale\nModel.scale = absent()\n#"),
    ],
)
def test_a_crash_that_other_input_would_avoid_is_not_wrong(plain, particular):
    source = CRASH.replace(plain, particular).replace("#\n   ", "#")
    assert findings(source)[1].verdict in ("unchecked", "right")


@pytest.mark.parametrize(
    ("setup", "slope"),
    [
        ("x, w = np.c_[np.ones(len(x)), x], np.zeros(2)", "x.T @ (sigmoid(x @ w) - y)"),
        ("w = np.zeros((x.shape[1], 1))", "x.T * (sigmoid(x * w) - y)"),
        ("w = 0.0", "np.dot(x, sigmoid(w * x) - y)"),
    ],
)
def test_products_that_suit_one_feature_or_matrices_are_no_crash(setup, slope):
    _, fit = findings(f"""
def fit(x, y, lr, iters):
    {setup}
    for _ in range(iters):
        w = w - lr * {slope} / len(y)
    return w
""")
    assert fit.verdict == "unchecked"


def test_a_helper_that_a_later_cell_redefines_does_not_condemn_its_caller():
    source = """
def slope(X, y, w):
    return X.T @ (sigmoid(X @ w) - y) / len(y)
def train(X, y, w, lr, iters):
    for _ in range(iters):
        w = w - lr * slope(X, y, w)
    return w
def slope(X, y, w, l2):
    return X.T @ (sigmoid(X @ w) - y) / len(y) + l2 * w
"""
    assert findings(source)[-1].verdict == "unchecked"


def test_a_helper_that_we_chose_does_not_condemn_the_fit_that_takes_it():
    source = STYLES["separate_bias_and_helpers_as_arguments"]["source"]
    fit = findings(GRADIENT + source)[-1]
    assert (fit.name, fit.verdict) == ("gradient_descent", "unchecked")


def test_the_labs_function_is_not_wrong_for_want_of_a_package():
    source = "from absent import expit\ndef sigmoid(z):\n    return expit(z)"
    assert [f.verdict for f in check_source(source).findings] == ["unchecked"]


def test_a_threshold_of_zero_is_not_taken_for_a_second_sigmoid():
    source = (
        "def predict(X, w, b, threshold=0.0): return sigmoid(X @ w + b) > threshold"
    )
    assert "cut at 0" in findings(source)[1].cause


def test_the_suggested_wrapper_settles_it():
    source = """
def cost(batch, net):
    p = sigmoid(batch["x"] @ net)
    return -np.log(np.where(batch["y"], p, 1 - p)).mean()
"""
    wrapper = findings(source)[1].wrapper
    assert wrapper.endswith("(X, y, w): return cost(batch=..., net=...)")
    filled = wrapper.replace("...", '{"x": X, "y": y}', 1).replace("...", "w")
    assert (
        check_source(HEAD + source + filled).verdicts["my_cross_entropy_loss"]
        == "fragile"
    )
    mistaken = source.replace("-np.log", "np.log") + filled
    assert check_source(HEAD + mistaken).verdicts["my_cross_entropy_loss"] == "wrong"


@pytest.mark.parametrize(
    ("right", "wrong", "name"),
    [
        ("self.u -= ", "self.u += ", "my_logistic_fit"),
        ("> 0.5", "< 0.5", "my_predict"),
    ],
)
def test_a_wrapper_settles_a_method_too(right, wrong, name):
    source = """
class Model:
    def __init__(self, settings):
        self.settings = settings
    def fit(self, X, y):
        self.u = np.zeros(X.shape[1])
        a, k = self.settings
        for _ in range(k):
            self.u -= a * X.T @ (sigmoid(X @ self.u) - y) / len(y)
    def predict(self, X):
        return sigmoid(X @ self.u) > 0.5
"""
    _, fit, predict = findings(source)
    source += fit.wrapper.replace("...", "(lr, iters)") + "\n"
    source += predict.wrapper.replace("...);", "None); m.u = w;")
    assert check_source(HEAD + source).verdicts[name] == "right"
    assert check_source(HEAD + source.replace(right, wrong)).verdicts[name] == "wrong"


@pytest.mark.parametrize(
    "source",
    [
        "def loss(y, p):\n    return -np.mean(np.log(abs(1 - y - p))) / 2",
        "def loss(y, p):\n    return round(-np.mean(np.log(abs(1 - y - p))), 3)",
        "def loss(y, p):\n    terms = -np.log(abs(1 - y - p))\n"
        "    return [terms[: i + 1].mean() for i in range(len(y))][1:]",
        "def predict(X, w):\n    return sigmoid(np.maximum(X, 0) @ w) >= 0.5",
        "def predict(X, w):\n    return X @ w\n"
        "def cost(X, y, w):\n    return np.log(predict(X, w)) * k\nk = f()",
        "def predict(X, w, b):\n    return X @ w + b\np = sigmoid(predict(*f()))",
        "def setup():\n    global k\ndef loss(y, p):\n    return k * np.log(p)",
        "def fit(X, y, lr, iters):\n    X, w = X / 255, np.zeros(X.shape[1])\n"
        "    for _ in range(iters):\n"
        "        w -= lr * X.T @ (sigmoid(X @ w) - y) / len(y)\n    return w",
    ],
)
def test_other_answers_are_not_wrong_without_evidence(source):
    assert {finding.verdict for finding in findings(source)[1:]} == {"unchecked"}


GRADIENT = "def gradient(X, y, w):\n    return X.T @ (sigmoid(X @ w) - y) / len(y)\n"
FIT = """
def fit(X, y, lr, iters):
    w, b = np.zeros(X.shape[1]), 0
    for _ in range(iters):
        miss = sigmoid(X @ w + b) - y
        w, b = w - lr * X.T @ miss / len(y), b - lr * miss.mean()
    return w, b
"""


@pytest.mark.parametrize(
    "source",
    [
        GRADIENT.replace("- y", "- (y == 'yes')"),
        FIT.replace("- y", "- (y == 'M')"),
        FIT.replace("- y", "- (y == 0)"),
        FIT.replace("- y", "- (y - 1)"),
        FIT.replace("sigmoid", "np.exp"),
        "def weighted_loss(y, p, weights):\n"
        "    return -np.mean(weights * y * np.log(p) + (1 - y) * np.log(1 - p))",
        "def logistic_grad(X, y, E):\n    return X.T @ E / len(y)",
        "def categorical_loss(y, p):\n    return -np.mean(y * np.log(p))",
        "def cost(X, y, w):\n    return np.mean((X @ w - y) ** 2)\n"
        + GRADIENT.replace("sigmoid", ""),
        "def predict(X, w, b):\n    return (X - X.mean(0)) / X.std(0) @ w + b > 0",
    ],
)
def test_a_model_of_its_own_is_unchecked(source):
    assert {finding.verdict for finding in findings(source)[1:]} == {"unchecked"}


@pytest.mark.parametrize(
    "source",
    [
        "def predict(X, w, b, threshold=0.4): return sigmoid(X @ w + b) >= threshold",
        "def predict(X, w, b, threshold=0): return X @ w + b >= threshold",
    ],
)
def test_a_default_threshold_is_the_authors_choice(source):
    assert findings(source)[1].verdict == "right"


def test_a_fit_with_a_small_fixed_rate_is_still_judged():
    source = """
def fit(X, y):
    w = np.ones(X.shape[1])
    for _ in range(500):
        w = w - 0.01 * X.T @ (sigmoid(X @ w) - y) / len(y)
    return w
"""
    assert findings(source)[1].verdict == "right"
    assert findings(source.replace("w - 0.01", "w + 0.01"))[1].verdict == "unchecked"


@pytest.mark.parametrize(
    "source",
    [
        FIT.replace("return w, b", "return w if lr > 0.1 else w[1:], b").replace(
            "- y", "- y / 2"
        ),
        GRADIENT + "def loss(x, y, w, b):\n"
        "    return sum(np.logaddexp(0, z) - t * z for z, t in zip(w * x + b, y))",
    ],
)
def test_an_answer_of_an_odd_shape_does_not_stop_the_check(source):
    assert len(findings(source)) == 1 + source.count("def ")


def test_a_private_attribute_does_not_make_a_setter_a_fit():
    source = "class LogisticRegression:\n    def keep(self, v):\n        self.__v = v"
    assert [finding.name for finding in findings(source)] == ["sigmoid"]


def test_a_fit_may_subtract_its_bias():
    _, fit = findings(FIT.replace("w + b", "w - b").replace("b - lr", "b + lr"))
    assert (fit.verdict, fit.notes) == ("right", ("for a score of X @ w - b",))


def test_a_loss_for_several_classes_has_not_lost_a_term():
    source = "import numpy as np\ndef loss(y, p): return -np.mean(y * np.log(p))\n"
    assert not check_source(source).ok
    assert check_source(source + "def softmax(z): return z").ok


def test_a_progress_bar_need_not_be_installed():
    source = STYLES["class_with_attributes"]["source"]
    source = source.replace("range(self.n_iters)", "tqdm(range(self.n_iters), 'fit')")
    report = check_source(f"from absent import tqdm\n{HEAD}{source}")
    assert report.verdicts["Model.fit"] == "right"


@pytest.mark.parametrize("exp", ["np.exp", "math.exp"])
def test_code_for_a_single_feature_is_right_and_said_to_be_so(exp):
    report = check_source(f"""
import math, numpy as np
class Model:
    def sigmoid(self, z):
        return 1 / (1 + {exp}(-z))
    def fit(self, X, y, lr, epochs):
        self.lr, self.w, self.b = lr, 0, 0
        for _ in range(epochs):
            for x, label in zip(X, y):
                miss = self.sigmoid(self.w * x + self.b) - label
                self.w, self.b = self.w - lr * miss * x, self.b - lr * miss
    def predict(self, x):
        return 1 if self.sigmoid(self.w * x + self.b) >= 0.5 else 0
""")
    assert [f.verdict for f in report.findings] == ["fragile", "right", "right"]
    assert all("for a single feature" in f.notes for f in report.findings[1:])


@pytest.mark.parametrize("reduce", ["", "np.mean"])
def test_a_helper_that_suits_a_right_function_is_not_wrong(reduce):
    _, *losses = findings(f"""
def loss_terms(y, p):
    return {reduce}(y * np.log(p) + (1 - y) * np.log(1 - p))
def loss(y, p):
    return -np.mean(loss_terms(y, p))
""")
    assert [finding.verdict for finding in losses] == ["unchecked", "fragile"]


def test_a_base_class_that_waits_for_its_weights_is_not_wrong():
    _, predict = findings("""
class Base:
    def __init__(self):
        self.coef_ = self.intercept_ = None
    def predict(self, X):
        return sigmoid(X @ self.coef_ + self.intercept_) > 0.5
""")
    assert predict.verdict == "unchecked"


@pytest.mark.parametrize(
    "source",
    [
        "def predict(X, weights, threshold=0.5):\n    return X @ weights >= threshold",
        "def logistic_grad(w, X, y):\n    return X.T @ (X @ w - y) / len(y)",
    ],
)
def test_a_lost_sigmoid_is_found_in_a_file_that_has_none(source):
    assert list(check_source(source).verdicts.values()) == ["wrong"]


def test_other_models_in_the_file_are_left_alone():
    source = STYLES["class_with_attributes"]["source"]
    for name in ("LinearRegression", "Regressor"):
        other = source.replace("Model", name).replace("sigmoid", "")
        assert [f for f in findings(source + other) if f.verdict == "wrong"] == []


@pytest.mark.parametrize(
    ("start", "slope", "note"),
    [
        ("np.random.randn(X.shape[1])", "g / len(y)", "random"),
        ("np.zeros(X.shape[1])", "g", "summed"),
        ("np.zeros(X.shape[1])", "g / len(y) + w", "penalty"),
        ("np.zeros(X.shape[1])", "g / len(y) + np.r_[0, w[1:]]", "penalty"),
        ("np.zeros(X.shape[1])", "g / len(y) * (np.abs(g).max() > 1)", "early stop"),
    ],
)
def test_a_fits_habits_are_notes(start, slope, note):
    _, fit = findings(f"""
def train(X, y, lr, epochs):
    w = {start}
    for _ in range(epochs):
        g = X.T @ (sigmoid(X @ w) - y)
        w -= lr * ({slope})
    return w
""")
    assert fit.verdict == "right"
    assert note in fit.notes[0]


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


def test_check_takes_functions_and_classes_and_says_how_it_read_them():
    own = load(HEAD + STYLES["class_with_attributes"]["source"]).namespace

    def cost(theta, X, y):
        return core.cross_entropy_loss(X, y, theta)

    report = check(own["Model"], cost, lambda a, b, c, d, e: 0)
    assert report.verdicts == dict.fromkeys(
        ["Model._loss", "cost", "Model.fit", "Model.predict"], "right"
    )
    text = " ".join(str(report).split())
    assert "cross_entropy_loss(w, X, y); a column of ones in X" in text
    assert "the answer in self.weights and self.bias" in text
    assert "<lambda> unchecked" in text
