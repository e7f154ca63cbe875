"""The loop's memory of a project's past cycles."""
