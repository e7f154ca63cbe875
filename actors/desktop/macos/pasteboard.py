"""The macOS clipboard. pyperclip is not used, as it prefers pbcopy, whose encoding follows the locale."""

from collections.abc import Sequence
from pathlib import Path

import AppKit
import objc

from actors.desktop import ClipboardItems
from engine.phrase import Problem, say

_ALWAYS_DENY = 3


class MacClipboard:
    def read(self) -> str | None:
        with objc.autorelease_pool():
            board = AppKit.NSPasteboard.generalPasteboard()
            if hasattr(board, "accessBehavior") and board.accessBehavior() == _ALWAYS_DENY:  # From macOS 15.4
                raise Problem(
                    say("macOS denies us the clipboard. Allow it in Privacy & Security > Paste from Other Apps.")
                )
            text = board.stringForType_(AppKit.NSPasteboardTypeString)
            return None if text is None else str(text)

    def read_html(self) -> str | None:
        with objc.autorelease_pool():
            markup = AppKit.NSPasteboard.generalPasteboard().stringForType_("public.html")
            return None if markup is None else str(markup)

    def write_files(self, paths: Sequence[Path]) -> None:
        self.restore(tuple({"public.file-url": each.as_uri().encode()} for each in paths))

    def write(self, text: str) -> None:
        with objc.autorelease_pool():
            self.clear()
            AppKit.NSPasteboard.generalPasteboard().setString_forType_(text, AppKit.NSPasteboardTypeString)

    def write_selection(self, text: str) -> None:
        """There is none here."""

    def clear(self) -> None:
        AppKit.NSPasteboard.generalPasteboard().clearContents()

    def save(self) -> ClipboardItems | None:
        with objc.autorelease_pool():
            if (items := AppKit.NSPasteboard.generalPasteboard().pasteboardItems()) is None:
                return None
            saved = (
                {str(kind): bytes(data) for kind in item.types() if (data := item.dataForType_(kind)) is not None}
                for item in items
            )
            return tuple(filter(None, saved))

    def restore(self, items: ClipboardItems) -> None:
        with objc.autorelease_pool():
            made = [AppKit.NSPasteboardItem.alloc().init() for _ in items]
            for item, formats in zip(made, items, strict=True):
                for kind, data in formats.items():
                    item.setData_forType_(data, kind)  # pyobjc passes bytes as NSData.
            self.clear()
            AppKit.NSPasteboard.generalPasteboard().writeObjects_(made)
