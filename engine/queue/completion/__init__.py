"""Completion rules: how to tell that a reply has ended. `engine/job/completion_rules.py` lists them."""
