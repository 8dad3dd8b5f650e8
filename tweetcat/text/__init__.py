"""Text to normalised words."""
