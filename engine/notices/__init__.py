"""What an app shows when a turn does not end well: limits, errors, turns cut short, and approvals."""
