"""Targets: how to put text into a kind of window, check it and send it. None knows which message comes next."""
