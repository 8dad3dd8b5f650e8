"""What the three published recipes share in training."""
