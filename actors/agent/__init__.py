"""The agent actor: the process that runs a dev loop."""
