"""Parts of the panel's pages."""
