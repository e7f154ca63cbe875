"""The bus: one hub, its clients, and the rules for who may say what."""
