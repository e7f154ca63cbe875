"""What an MCP client needs that the protocol has no way to say."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Habits:
    drops_images: bool = False
    """It gives its model only the structured content of a result that has some."""
    call_limit_s: float | None = None
    """It gives up on a call soon after this, whatever progress it is told of."""

    def of_client(self, name: str) -> "Habits":
        """What the user has said of it comes first."""
        known = _KNOWN.get(name, Habits())
        return Habits(self.drops_images or known.drops_images, self.call_limit_s or known.call_limit_s)


_KNOWN = {"codex-mcp-client": Habits(True, 50), "claude-ai": Habits(False, 50)}
