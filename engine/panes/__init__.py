"""Judging the text of a tmux pane."""
