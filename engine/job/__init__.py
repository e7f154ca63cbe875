"""What a job consists of. `engine.files` reads and writes it."""
