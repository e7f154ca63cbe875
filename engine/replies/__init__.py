"""Finding a reply in a copy of the chat's page. It knows no app."""
