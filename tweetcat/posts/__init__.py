"""Messages and files to posts."""
