"""The bus messages that the scheduler hears (events) and says (commands)."""
