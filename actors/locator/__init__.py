"""The locator: the process that reads text and accessibility trees."""
