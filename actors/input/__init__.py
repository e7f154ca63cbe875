"""The input actor: the only process that touches the mouse, the keys and the clipboard."""
