"""The models of three published systems. They are served from plain arrays, whatever scikit-learn fitted them."""
