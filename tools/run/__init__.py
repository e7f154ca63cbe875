"""Starting a run, and watching or controlling it from a terminal."""
