"""Moves that a reader makes in the playground."""

from playwright.sync_api import expect

from labsite import figures
from labsite.inserts.playground import datasets

PAGE = "playground.html"
# Readers have stored links like this one. It must never be edited.
VERSION_1 = (
    "#v=1&data=overlapping&lr=0.3&steps=500&l2=0.1&t=0.7&bug=1&n=5"
    "&points=35,20,0;41.5,17.25,0;44,19,1;46,18,0;52,16.5,1"
)


def link(points, data="empty", **settings):
    settings = {"lr": 3, "steps": 200, "l2": 0, "t": 0.5, "bug": 0} | settings
    fields = "&".join(f"{name}={value}" for name, value in settings.items())
    rows = ";".join(",".join(map(str, point)) for point in points)
    return f"{PAGE}#v=1&data={data}&{fields}&n={len(points)}&points={rows}"


def preset(name, **settings):
    return link(datasets()[name]["points"], name, **settings)


def slide(playground, name, value):
    """Move a slider through its stops until it reads `value`."""
    playground[name].evaluate(
        """(slider, value) => {
            for (let stop = slider.max; stop >= 0; stop--) {
                slider.value = stop;
                slider.dispatchEvent(new Event("input"));
                if (slider.ariaValueText === value) break;
            }
            slider.dispatchEvent(new Event("change"));
        }""",
        str(value),
    )
    assert playground[f"{name}-value"].inner_text() == str(value)


def press(playground, keys):
    for key in keys.split():
        playground["plane"].press(key)


def drag(playground, start, end):
    mouse = playground.page.mouse
    mouse.move(*playground.on_screen(start))
    mouse.down()
    mouse.move(*playground.on_screen(end), steps=3)
    mouse.up()


def go_to(playground, path):
    """Follow a link within the open page, which is quicker than loading it again."""
    playground.page.evaluate(
        """hash => new Promise(done => {
            addEventListener("hashchange", () => done());
            location.hash = hash;
        })""",
        path.removeprefix(PAGE),
    )


def seen(playground):
    """The controls, the picture and the numbers, to compare with another moment's."""
    return playground.page.locator(".playground").evaluate(
        """root => [...root.querySelectorAll(
            "select, input[data-part], .plane path:not(.cursor), dd, td, .story"
        )].map(node => [node.value, node.checked, node.getAttribute("d"),
                        node.textContent])"""
    )


def counts(playground):
    return [
        int(playground[f"count-{k}"].inner_text()) for k in ("00", "01", "10", "11")
    ]


def run_copied_program(playground):
    playground["copy"].click()
    expect(playground["copied"]).to_contain_text("Copied")
    names = {}
    with figures.capture(lambda svg: None):
        exec(playground.page.evaluate("navigator.clipboard.readText()"), names)
    return names
