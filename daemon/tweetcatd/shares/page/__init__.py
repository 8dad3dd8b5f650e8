"""The live page: what it shows, and the server behind it."""
