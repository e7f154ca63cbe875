"""What the panel holds and does, apart from drawing it."""
