"""Builds the bundles that ship in the wheel: `python -m shipping`."""
