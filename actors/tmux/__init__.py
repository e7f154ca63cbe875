"""The tmux actor, and what the launcher asks of tmux before there is one."""
