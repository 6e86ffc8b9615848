"""What the playground draws and says, against Python's own fits."""

import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect
from scipy.optimize import linprog

import logitlab as lab
from labsite.inserts.playground import datasets
from playground import (
    PAGE,
    counts,
    drag,
    go_to,
    link,
    preset,
    run_copied_program,
    slide,
)


def test_the_javascript_loop_matches_python(visit):
    page, outcomes = visit(PAGE), []
    cases = itertools.product(
        ["separable", "overlapping", "generated", "xor"],
        [(0.1, 1), (0.1, 2000), (3, 200), (10, 50), (1000, 200)],
    )
    for name, (lr, steps) in cases:
        points = np.array(datasets()[name]["points"])
        run = page.evaluate(
            "([points, settings]) => ({...lab.fit(points, settings), path: null})",
            [points.tolist(), {"lr": lr, "steps": steps, "l2": 0}],
        )
        Z = lab.add_bias_column(lab.standardize(points[:, :2])[0])
        outcomes.append(run["settled"])
        if run["settled"]:
            w = lab.logistic_fit(Z, points[:, 2], lr, steps)
            assert_allclose(run["w"], w, rtol=0, atol=1e-9)
        else:
            with pytest.raises(lab.DivergenceError):
                lab.logistic_fit(Z, points[:, 2], lr, steps)
    assert 2 <= outcomes.count(False) <= 8


@pytest.mark.parametrize(
    ("path", "repeats"),
    [
        (PAGE, True),
        (preset("overlapping", l2=3, t=0.8), True),
        (preset("overlapping", t=0.9, bug=1), True),
        (link([[1, 0.1, 0], [2, 0.1, 1], [3, 0.1, 1]], l2=1, lr=1), True),
        (link([[0, 0, 0], [0.2, 0.1, 1]], l2=0.3, t=0.99), True),
        (preset("xor", lr=300), False),
    ],
    ids=["default", "l2", "bug", "constant column", "line beyond the data", "chaotic"],
)
def test_the_copied_program_reproduces_the_picture(widget, capsys, path, repeats):
    playground = widget(path)
    python = run_copied_program(playground)
    assert ("chaotic" not in capsys.readouterr().out) == repeats
    assert ("may not repeat" not in playground["copied"].inner_text()) == repeats
    assert_allclose(python["w"], python["page_w"], rtol=0, atol=1e-9)
    assert_allclose(playground.readouts(), [*python["w"], python["loss"]], atol=5.1e-4)

    ax = python["ax"]
    (line,) = ax.lines
    ends = sorted(playground.drawn("boundary").tolist())
    assert_allclose(line.get_xydata(), ends, atol=1e-6)
    rings = [
        point
        for marks in ax.collections
        if marks.get_label().startswith(("misclassified", "disagrees"))
        for point in marks.get_offsets()
    ]
    assert_allclose(np.reshape(rings, (-1, 2)), playground.drawn("rings"), atol=0.02)


def test_a_run_that_blows_up_has_no_picture(widget, capsys):
    playground = widget(preset("separable", lr=1000, l2=100, steps=2000))
    assert "blew up" in playground["story"].inner_text()
    assert "NaN" not in playground.page.inner_html(".widget")
    assert not np.isfinite(run_copied_program(playground)["w"]).all()
    assert "blew up" in capsys.readouterr().out


def test_the_threshold_moves_the_line_unless_the_bug_is_on(widget):
    playground = widget(PAGE)
    playground["data"].select_option("overlapping")
    slide(playground, "t", 0.1)
    python = run_copied_program(playground)
    X, y, w = lab.add_bias_column(python["X"]), python["y"], python["raw_w"]

    def on_line():
        return lab.sigmoid(lab.add_bias_column(playground.drawn("boundary")) @ w)

    labels = lab.predict(X, w, 0.1)
    assert_allclose(on_line(), [0.1, 0.1])
    assert counts(playground) == np.bincount((2 * y + labels).astype(int)).tolist()

    playground["bug"].check()
    disagree = labels != lab.predict(X, w)
    assert disagree.any()
    assert_allclose(on_line(), [0.5, 0.5])
    assert_allclose(playground.drawn("rings"), X[disagree, 1:], atol=0.02)


def test_the_things_to_try_work_in_order(widget):
    playground = widget(PAGE)
    story = playground["story"]

    def size():
        return np.hypot(*playground.readouts()[1:3])

    def shading():
        return (
            playground["plane"]
            .locator("[opacity]")
            .evaluate_all("bands => bands.map(band => band.outerHTML)")
        )

    for l2, words, grows in [(0, "grow without end", True), (1, "has stopped", False)]:
        slide(playground, "l2", l2)
        slide(playground, "steps", 1000)
        before = size()
        slide(playground, "steps", 2000)
        assert (size() > before) == grows
        expect(story).to_contain_text(words)

    playground["reset"].click()
    before = size()
    drag(playground, [21.5, 194], [13, 230])
    assert size() < 0.8 * before  # the band's width goes as 1 / size

    playground["data"].select_option("overlapping")
    before, bands = counts(playground), shading()
    slide(playground, "t", 0.9)
    assert np.sign(np.subtract(counts(playground), before)).tolist() == [1, -1, 1, -1]
    assert shading() == bands
    playground["bug"].check()
    assert len(playground.drawn("rings")) > 0

    playground["data"].select_option("xor")
    playground["reset"].click()
    expect(story).to_have_text(
        "The run has settled, but the best fit is little better than a guess."
    )
    for lr in (10, 30, 100, 300, 1000):
        slide(playground, "lr", lr)
        expect(story).to_contain_text("Some updates raise the loss")


def test_each_situation_is_said_in_words(widget):
    playground = widget(PAGE)
    tied = [[-1, 0, 0], [0, 0, 0], [0, 0, 1], [1, 0, 1]]
    for path, said, unsaid in [
        (link([]), "no points", "settled"),
        (link([[0, 0, 1], [1, 1, 1]]), "one class", "settled"),
        (link([[1, 1, 0], [1, 1, 1]]), "No boundary", "no best fit"),
        (link(tied, lr=10, steps=2000), "some that lie on it", "Add updates"),
        (link(tied, l2=0.1), "has stopped the weights", "no best fit"),
        (preset("separable", steps=1), "grow without end", "still falling"),
        (preset("separable", steps=2000), "grow without end", "Add updates"),
        (preset("separable", lr=1000, steps=1), "no best fit", "grow"),
        (preset("separable", l2=0.01, steps=2000), "still falling", "stopped"),
        (preset("xor", l2=0.1), "best fit even without L2", "growing"),
        (preset("overlapping", lr=30, steps=2000), "classes overlap", "no best fit"),
        (preset("overlapping", steps=5), "longer run", "settled"),
        (preset("overlapping", lr=0.01, steps=2000), "higher learning", "longer run"),
        (preset("overlapping", lr=300), "lower learning rate", "higher"),
    ]:
        go_to(playground, path)
        assert said in playground["story"].inner_text()
        assert unsaid not in playground["story"].inner_text()
        assert "NaN" not in playground.page.inner_html(".widget")


def test_separation_agrees_with_a_linear_program(visit):
    def by_linear_program(points):
        rows = lab.add_bias_column(points[:, :2]) * (2 * points[:, 2:] - 1)
        for kind, least in [("complete", 1), ("quasi-complete", 0)]:
            # Every margin is at least `least`, and they are not all 0.
            bounds = -np.append(np.full(len(rows), least), 1)
            margins = -np.vstack([rows, rows.sum(axis=0)])
            if linprog(np.zeros(3), margins, bounds, bounds=(None, None)).success:
                return kind
        return None

    # A coarse grid, so that points often coincide or lie in a row.
    rng, cases = np.random.default_rng(0), []
    for n in rng.integers(2, 8, 300):
        labels = [0, 1, *rng.integers(2, size=n - 2)]
        cases.append(np.column_stack([rng.integers(3, size=(n, 2)), labels]))
    expected = [by_linear_program(points) for points in cases]
    in_tenths = [(case * [0.1, 0.7, 1] + [17.3, 200.1, 0]).round(1) for case in cases]
    found = visit(PAGE).evaluate(
        "cases => cases.map(lab.separation)", [case.tolist() for case in in_tenths]
    )
    assert found == expected
    assert min(map(expected.count, ["complete", "quasi-complete", None])) > 50
