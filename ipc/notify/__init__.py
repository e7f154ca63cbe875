"""Notifications through other services, such as ntfy or Telegram, by Apprise URLs. The URLs hold secrets."""
