"""Kafka behind one narrow interface, with one module per client library. Start with `connection.Connection`."""
