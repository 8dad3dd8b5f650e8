"""What share of the posts is about each topic, corrected for the model's known mistakes."""
