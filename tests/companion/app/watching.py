"""Reads the screen of a stepped Umpi."""


def screen(table):
    return table.shown.view.name


def wait_for(table, name):
    for _ in range(25):
        if screen(table) == name:
            return
        table.wait(0.2)
    assert screen(table) == name
