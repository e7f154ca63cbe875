"""The bus messages that the scheduler neither hears nor says. Its own are in `engine.protocol`."""
