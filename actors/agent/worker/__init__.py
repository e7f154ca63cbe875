"""The worker that runs OpenHands. It has a Python of its own, so it imports nothing else of holdcue's.

It reads one order on each line of its input, and writes one event on each line of its output, both as JSON.
"""
