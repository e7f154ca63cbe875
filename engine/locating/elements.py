"""Elements of an accessibility tree, under one set of names for all three systems: those of UI Automation."""

from collections.abc import Sequence

from msgspec import Struct

from engine.geometry import Rect
from engine.locating.matching import fit_of

MOST_ELEMENTS = 500
MOST_VALUE_CHARS = 10_000
ACCESSIBILITY_ON = {"ACCESSIBILITY_ENABLED": "1", "QT_LINUX_ACCESSIBILITY_ALWAYS_ON": "1"}
"""On Linux, Chromium and Qt have a tree only with these in their environment."""
GROUPS = {
    "Pressable": ("Button", "SplitButton", "MenuItem", "Menu", "CheckBox", "RadioButton", "TabItem", "Hyperlink"),
    "Field": ("Edit", "Spinner", "ComboBox"),
}
"""A query may name one of these in place of a control type."""
WORKED = (*GROUPS["Pressable"], *GROUPS["Field"], "ListItem", "Slider", "TreeItem")

# For each control type, what AT-SPI calls it, and what xa11y calls it on Windows and macOS.
_ROLES = {
    "Button": ("push button|button|toggle button|push button menu", "button|switch"),
    "Calendar": ("calendar", ""),
    "CheckBox": ("check box|switch", "check_box"),
    "ComboBox": ("combo box", "combo_box"),
    "DataItem": ("table cell|table row", "table_cell|table_row"),
    "Document": ("document web|document frame|document text", "web_area"),
    "Edit": ("entry|text|password text", "text_field|text_area"),
    "Group": ("section|grouping|form|landmark", "group|navigation"),
    "HeaderItem": ("table column header|table row header|column header|row header", ""),
    "Hyperlink": ("link", "link"),
    "Image": ("image|icon", "image"),
    "List": ("list|list box", "list"),
    "ListItem": ("list item", "list_item"),
    "Menu": ("menu|popup menu", "menu"),
    "MenuBar": ("menu bar", "menu_bar"),
    "MenuItem": ("menu item|check menu item|radio menu item", "menu_item"),
    "Pane": ("panel|filler|scroll pane|viewport|split pane", "split_group"),
    "ProgressBar": ("progress bar", "progress_bar"),
    "RadioButton": ("radio button", "radio_button"),
    "ScrollBar": ("scroll bar", "scroll_bar"),
    "Separator": ("separator", ""),
    "Slider": ("slider", "slider"),
    "Spinner": ("spin button", "spin_button"),
    "StatusBar": ("status bar|statusbar", "status"),
    "Tab": ("page tab list", "tab_group"),
    "TabItem": ("page tab", "tab"),
    "Table": ("table|tree table", "table"),
    "Text": ("label|static|heading|paragraph", "static_text|heading"),
    "TitleBar": ("title bar", ""),
    "ToolBar": ("tool bar", "toolbar"),
    "ToolTip": ("tool tip", "tooltip"),
    "Tree": ("tree", "tree"),
    "TreeItem": ("tree item", "tree_item"),
    "Window": ("frame|window|dialog|alert|file chooser", "window|dialog|alert"),
}
CONTROL_TYPES = tuple(
    "Button Calendar CheckBox ComboBox Edit Hyperlink Image ListItem List Menu MenuBar MenuItem ProgressBar "  # noqa: SIM905
    "RadioButton ScrollBar Slider Spinner StatusBar Tab TabItem Text ToolBar ToolTip Tree TreeItem Custom Group Thumb "
    "DataGrid DataItem Document SplitButton Window Pane Header HeaderItem Table TitleBar Separator SemanticZoom "
    "AppBar".split()
)
"""In the order of UI Automation's ids, which begin at 50000."""
_ALIASES = {"textbox": "edit", "link": "hyperlink", "label": "text", "dialog": "window"}
_TYPE_OF = {role: kind for kind, names in _ROLES.items() for role in "|".join(names).split("|") if role}
# The systems draw these lines in different places.
_KIN = {
    "Group": "Pane",
    "Pane": "Group",
    "MenuItem": "Menu",
    "Tree": "List",
    "SplitButton": "Button",
    "DataGrid": "Table",
}


class Query(Struct, frozen=True, omit_defaults=True):
    """All that is given must hold. With nothing given, any element that has a name or an id, or can be worked."""

    automation_id: str = ""
    name: str = ""
    control_type: str = ""
    path: str = ""
    """Names, ids or control types, from the outside in, with / between. Levels may be left out."""


class Element(Struct, frozen=True, omit_defaults=True):
    control_type: str
    name: str = ""
    automation_id: str = ""
    box: Rect | None = None
    """None unless it is in sight."""
    enabled: bool = True
    value: str | None = None
    handle: int = 0
    """The locator's name for it, for a while."""
    label: str = ""
    """The caption beside it. For one with no name, its tooltip serves too."""
    checked: bool | None = None
    focused: bool = False
    in_popup: bool = False
    """It is an item of an open menu or list."""


def control_type_of(role: str) -> str:
    return _TYPE_OF.get(role, "Custom")


def control_type_numbered(id: object) -> str | None:
    return CONTROL_TYPES[id - 50_000] if isinstance(id, int) and 0 <= id - 50_000 < len(CONTROL_TYPES) else None


def control_type_named(written: str) -> str | None:
    """In any letter case, and with or without UI Automation's own prefix."""
    name = written.strip().casefold().removeprefix("controltype.")
    return next((each for each in CONTROL_TYPES if each.casefold() == _ALIASES.get(name, name)), None)


def is_a(kind: str, control_type: str) -> bool:
    return kind in (control_type, _KIN.get(control_type), *GROUPS.get(control_type, ()))


def is_called(element: Element, name: str) -> bool:
    return any(fit_of(name, each) == "whole" for each in (element.name, element.label) if each)


def reachable(elements: Sequence[Element], covers: Sequence[Rect], popups: Sequence[Rect]) -> list[Element]:
    """Those that a click would get to. If some are in an open menu, only they are meant."""
    found = []
    for element in elements:
        over = [each for each in covers if each not in popups] if element.in_popup else [*covers, *popups]
        if element.box and not any(each.contains(element.box.centre) for each in over):
            found.append(element)
    return [each for each in found if each.in_popup and popups] or found


def may_be(query: Query, element: Element) -> bool:
    """Going by the element alone, which is cheaper than asking for its ancestors."""
    if query == Query():
        return bool(element.name or element.automation_id) or element.control_type in (*WORKED, "Table")
    return (
        query.automation_id in ("", element.automation_id)
        and (not query.control_type or is_a(element.control_type, query.control_type))
        and (not query.name or is_called(element, query.name))
        and (not query.path or _goes_by(_levels(query)[-1], element))
    )


def lies_on_path(query: Query, ancestors: Sequence[Element]) -> bool:
    """The ancestors are from the window inwards."""
    left = iter(ancestors)
    return all(any(_goes_by(level, each) for each in left) for level in _levels(query)[:-1])


def _levels(query: Query) -> list[str]:
    return [level.strip() for level in query.path.split("/") if level.strip()] or [""]


def _goes_by(level: str, element: Element) -> bool:
    return level in (element.automation_id, element.name.strip()) or is_a(element.control_type, level)
