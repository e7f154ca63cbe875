"""The sampler: the only process that captures the screen."""
