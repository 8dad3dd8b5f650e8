"""The daemon from Kafka to Kafka, beside the loops that people would otherwise write."""
