"""The panel's pages. One shows at a time."""
