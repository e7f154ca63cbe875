"""The pauses that real pages need between one input and the next. Queues and tools both keep them."""

AFTER_CLICK_S = 0.1
CLICK_TO_KEYS_S = 0.15
AFTER_PASTE_S = 0.25
