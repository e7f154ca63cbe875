"""A GTK dialog that writes down what happens to it. Usage: gtk_app.py LOG"""

import functools
import json
import os
import sys
import time

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import GLib, Gtk  # noqa: E402


def write(*event):
    with open(sys.argv[1], "a", encoding="utf-8") as log:  # noqa: PTH123
        print(json.dumps(event, ensure_ascii=False), file=log)


@functools.cache
def note_shown():
    write("shown")


def note(*event):
    note_shown()  # First, however soon a click comes, so that it does not fall into a later step's lines.
    write(*event)


def known_as(widget, identifier, name=None):
    widget.get_accessible().set_accessible_id(identifier)
    if name:
        widget.get_accessible().set_name(name)
    return widget


def button(label, act, identifier=""):
    made = Gtk.Button(label=label) if label else Gtk.Button.new_from_icon_name("image-missing", Gtk.IconSize.BUTTON)
    made.connect("clicked", lambda _: (note("clicked", label or identifier), act()))
    return known_as(made, identifier)


def greet():
    status.set_text(f"你好 {entry.get_text()}")
    dialog.set_title("Greeter - greeted")


dialog = Gtk.Dialog(title="Greeter", border_width=12)
entry = known_as(Gtk.Entry(), "name_box", "Your name")
entry.connect("changed", lambda _: note("text", entry.get_text()))
status = known_as(Gtk.Label(label="Nobody yet"), "status")
icon = button("", lambda: None, "icon")
icon.get_accessible().set_name("Preferences")
actions, hazards = known_as(Gtk.Box(spacing=8), "Actions"), Gtk.Box(spacing=8)
for each in (
    button("Greet", greet, "greet_button"),
    button("Greet all", lambda: None),
    button("取消", lambda: None),
    icon,
):
    actions.add(each)
hazards.add(button("Crash", lambda: GLib.idle_add(os._exit, 7)))
hazards.add(button("Freeze", lambda: GLib.timeout_add(50, time.sleep, 600)))
hazards.add(locked := button("Locked", lambda: None, "locked"))
locked.set_sensitive(False)
dialog.get_content_area().set_spacing(10)
hazards.add(button("Later", lambda: GLib.timeout_add(100, os._exit, 8)))
bar, menu, top, item = Gtk.MenuBar(), Gtk.Menu(), Gtk.MenuItem(label="File"), Gtk.MenuItem(label="Export")
item.connect("activate", lambda _: note("chose", "Export"))
menu.add(item)
top.set_submenu(menu)
bar.add(top)
for each in (bar, entry, status, actions, hazards):
    dialog.get_content_area().add(each)
dialog.connect("map-event", lambda *_: GLib.timeout_add(200, note_shown))
dialog.connect("destroy", Gtk.main_quit)
dialog.show_all()
Gtk.main()
