"""What scores a batch of texts."""
