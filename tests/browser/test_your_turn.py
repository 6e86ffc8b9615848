"""The reader's own file: from empty functions to a download."""

import json

import numpy as np
from playwright.sync_api import expect

import chromium
import logitlab
import project
from logitlab.checker.source import check_source
from reader import SOLUTIONS, Cell

STEPS = [
    f"lab/{page.stem}.html" for page in sorted(project.ROOT.glob("docs/lab/[0-4]-*.md"))
]
WORKBENCH = "lab/check-your-code.html"
CLIMBING_FIT = """def fit(data, labels, lr, iters):
    w = np.zeros(data.shape[1])
    for _ in range(iters):
        w = w + lr * data.T @ (sigmoid(data @ w) - labels) / len(labels)
    return w"""
IN_THE_FILE = """([old, changed]) => {
    const key = "logitlab:1:file";
    localStorage[key] = localStorage[key].replace(old, changed);
}"""


def go(page, path):
    page.goto(page.url.partition("lab/" + page.url.rpartition("/")[2])[0] + path)
    return Cell(page)


def ticked(page):
    links = page.locator(".md-nav--primary a:has(.lab-done)").all_text_contents()
    return [int(text.split()[0]) for text in links]


def downloaded(cell, folder):
    with cell.page.expect_download() as download:
        cell.button("Download").click()
    download.value.save_as(folder / download.value.suggested_filename)
    return project.python(
        "-m", "logitlab", "check", "--strict", "my_lab.py", cwd=folder
    )


def test_a_reader_goes_from_empty_to_a_downloaded_file(widget, tmp_path):
    picture = widget(STEPS[0])
    page = picture.page
    turn = Cell(page)
    assert turn.check().endswith("Put a return in place of raise NotImplementedError.")
    renamed = SOLUTIONS[0].replace("mse_gradient", "slope")
    assert turn.check(renamed).startswith("Not yet. Define mse_gradient, by name")
    debugging = SOLUTIONS[0].replace("    return X", "    print('here')\n    return X")
    turn.check(f"{debugging}\nprint(6 * 7)")
    assert "42\nhere\nhere" in turn.output
    assert turn.output.endswith("only the first 12 prints.)")
    assert turn.check(SOLUTIONS[0].replace(" / len(y)", "")).startswith("Not yet")
    assert "a sum where the mean belongs" in " ".join(turn.output.split())
    turn.check(SOLUTIONS[0].replace("len(y)", "n"))
    line = turn.root.locator(".cm-gutterElement:visible").nth(1).inner_text()
    assert f"NameError: name 'n' is not defined (line {line}" in " ".join(
        turn.output.split()
    )
    assert ticked(page) == []
    assert turn.check(SOLUTIONS[0]) == "Step 0 is done."
    assert go(page, STEPS[1]).check(SOLUTIONS[1]) == "Step 1 is done."

    turn = go(page, STEPS[2])
    assert SOLUTIONS[0] in turn["earlier"].text_content()
    assert turn.check(SOLUTIONS[2]) == "Step 2 is done."
    data = logitlab.load_penguins(("bill_depth_mm", "body_mass_g"), ("female", "male"))
    X = logitlab.add_bias_column(logitlab.standardize(data.X)[0])
    w = logitlab.logistic_fit(X, data.y, lr=1, iters=100)
    loss = logitlab.cross_entropy_loss(X, data.y, w)
    np.testing.assert_allclose(picture.readouts(), [*w, loss], atol=5e-4)

    turn = go(page, STEPS[3])
    assert turn.check(SOLUTIONS[3].replace("-(w[0]", "(w[0]")).startswith("Not yet")
    x1, x2 = picture.drawn("boundary").T  # their line, mistake and all
    np.testing.assert_allclose(x2, (w[0] + w[1] * x1) / w[2], atol=1e-3)
    assert turn.check(SOLUTIONS[3]) == "Step 3 is done."
    assert len(picture.drawn("rings")) == 0

    turn = go(page, STEPS[4])
    assert turn.check().endswith("Now plant the bug.")
    assert turn.check(SOLUTIONS[3].replace("0.5", "0.7")).startswith("There is the bug")
    in_the_strip = logitlab.predict(X, w) != logitlab.predict(X, w, 0.7)
    np.testing.assert_allclose(picture.drawn("rings"), X[in_the_strip, 1:], atol=0.01)
    assert ticked(page) == [0, 1, 2]
    assert turn.check(SOLUTIONS[3]).startswith("Step 4 is done")

    workbench = go(page, WORKBENCH)
    assert ticked(page) == [0, 1, 2, 3, 4]
    done = downloaded(workbench, tmp_path)
    assert done.returncode == 0, done.stdout
    assert done.stdout.count("right") == 8


def test_a_reader_who_skips_gets_ours_and_is_told(visit, tmp_path):
    page = visit(STEPS[2])
    verdict = Cell(page).check(SOLUTIONS[2])
    assert verdict.startswith("Step 2 is done. Ours stands in")
    assert "sigmoid (step 1) and cross_entropy_loss (step 1)" in verdict
    assert ticked(page) == [2]
    done = downloaded(go(page, WORKBENCH), tmp_path)
    assert done.returncode == 0, done.stdout
    assert "sigmoid (step 1)" in Cell(page)["verdict"].inner_text()

    turn = go(page, STEPS[4])
    assert "this predict is ours" in turn["verdict"].inner_text()
    assert turn.check(turn.code.replace("0.5", "0.7")).startswith("There is the bug")
    turn = go(page, STEPS[3])
    assert "ours, from step 4" in turn["verdict"].inner_text()


def test_a_clumsy_reader_is_told_the_truth(visit, tmp_path):
    page = visit(STEPS[1])
    turn, everything = Cell(page), "\n".join(SOLUTIONS.values())
    assert turn.check(everything) == "Step 1 is done."
    assert ticked(page) == [0, 1, 2, 3]
    turn.write(SOLUTIONS[1])
    expect(turn["verdict"]).to_be_empty()
    assert ticked(page) == []

    turn.write(everything)
    page.evaluate(IN_THE_FILE, ["def mse", "deaf mse"])
    assert turn.check().endswith("Line 11 is in step 0.")
    page.evaluate(IN_THE_FILE, ["deaf mse", "def mse"])
    done = downloaded(go(page, WORKBENCH), tmp_path)
    assert done.stdout.count("right") == 8  # no later stub hides a function


def test_the_workbench_does_not_vouch_for_what_it_could_not_check(visit):
    workbench = Cell(visit(WORKBENCH))
    status = workbench.root.get_by_role("status").first
    source = f"import numpy as np\n{SOLUTIONS[1]}"
    workbench.run(source)
    expect(status).to_have_text("Nothing is wrong.")
    workbench.run(f"{source}\ndef fit(path): return sigmoid(open(path))")
    expect(status).to_contain_text("could not be checked")


def test_each_input_in_a_report_starts_its_own_line(visit):
    source = f"import numpy as np\n{SOLUTIONS[1]}\n{CLIMBING_FIT}"
    lines = Cell(visit(WORKBENCH)).run(source).splitlines()
    names = [line.split()[0] for line in lines if " = " in line]
    assert names == ["input", "labels", "lr", "iters"]


def test_the_workbench_opens_any_file_and_agrees_with_the_terminal(visit, tmp_path):
    workbench = Cell(visit(WORKBENCH))
    textbook = (
        "-np.mean(y * np.log(sigmoid(X @ w)) + (1 - y) * np.log(1 - sigmoid(X @ w)))"
    )
    for sigmoid in ["1 / (1 + np.exp(-z))", "1 / (1 + np.e ** -np.asarray(z))"]:
        source = (
            f"import numpy as np\ndef sigmoid(z):\n    return {sigmoid}\n"
            f"def cross_entropy_loss(X, y, w):\n    return {textbook}"
        )
        in_a_terminal = check_source(source)
        assert in_a_terminal.verdicts["sigmoid"] == "fragile"
        assert (
            workbench.run(source).split()
            == str(in_a_terminal)
            .replace("(lab/1-sigmoid-and-loss.md)", "open it")
            .split()
        )

    def choose(name, content):
        (tmp_path / name).write_bytes(content)
        workbench["chooser"].set_input_files(tmp_path / name)
        expect(workbench.root.get_by_role("status").first).to_contain_text(name)
        workbench.finish()

    clean = f"# café\nimport numpy as np\n{SOLUTIONS[1]}"
    saved = clean.replace("\n", "\r\n").replace("    ", "\t").encode("utf-8-sig")
    choose("windows.py", saved)
    assert workbench.code == clean
    assert chromium.violations(workbench.page) == []
    workbench.button("Undo").click()
    assert workbench.code == source

    for name, content in [("picture.py", b"\x89PNG\xff"), ("long.py", b"#" * 100_001)]:
        choose(name, content)
        assert workbench.code == source

    cells = ["%matplotlib inline\nimport numpy as np", SOLUTIONS[0]]
    book = {"cells": [{"cell_type": "code", "source": cell} for cell in cells]}
    choose("mine.ipynb", json.dumps(book).encode())
    assert workbench.run().count("right") == 2

    workbench.page.reload()
    workbench = Cell(workbench.page)
    workbench["copies"].locator("summary").click()
    workbench.button("Restore").click()
    assert workbench.code == source


def test_the_lab_can_be_done_by_keyboard_on_a_phone_in_either_theme(visit):
    page = visit(STEPS[3], width=360, reduced_motion="reduce")
    turn, keys = Cell(page), page.keyboard
    editor = turn.root.get_by_role("textbox")
    turn.listing.focus()
    keys.press("Enter")
    expect(editor).to_be_focused()
    keys.press("ControlOrMeta+A")
    keys.insert_text(
        SOLUTIONS[3].replace("0.5", "0.7").replace("\n    return -", "\nreturn -")
    )
    keys.press("Tab")  # indents the last line
    keys.press("Escape")
    expect(turn.button("Check")).to_be_focused()
    keys.press("Enter")
    turn.finish()
    expect(turn["plane"]).to_be_visible()

    code = turn.code
    keys.press("Shift+Tab")
    expect(editor).to_be_focused()
    keys.press("Shift+Tab")  # on the way past, Tab neither indents nor sticks
    expect(editor).not_to_be_focused()
    assert turn.code == code

    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert chromium.violations(page) == []
    page.get_by_title("Switch to the dark theme").click()
    expect(page.locator("body")).to_have_attribute("data-md-color-scheme", "slate")
    assert chromium.violations(page) == []
