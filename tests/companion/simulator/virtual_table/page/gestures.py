"""What a mouse or a finger does on the virtual table, and what then lies on it."""

import numpy as np

from tests.served import Phone


def spot(thing, x=0.5, y=0.5):
    thing.scroll_into_view_if_needed()
    box = thing.bounding_box()
    return box["x"] + x * box["width"], box["y"] + y * box["height"]


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=3)
    page.mouse.up()


def slide_finger(page, start, end):
    finger = page.context.new_cdp_session(page)
    steps = [("touchMove", [point]) for point in np.linspace(start, end, 4)[1:].tolist()]
    for kind, points in (("touchStart", [start]), *steps, ("touchEnd", [])):
        if kind == "touchEnd":  # a flick would start a fling, and the next tap would only stop it
            page.wait_for_timeout(300)
        touches = [{"x": x, "y": y} for x, y in points]
        finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})


def lying(table, which="sheets"):
    return Phone(table.port).state["table"][which]
