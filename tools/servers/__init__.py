"""An agent's session: its calls of the tools and of contracts, as lines of JSON or over MCP."""
