"""Replicas of the daemon on a real cluster under seeded faults, and a check of what they wrote."""
