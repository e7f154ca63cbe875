"""The supervisor's process: the hub, and what must outlive any actor."""
