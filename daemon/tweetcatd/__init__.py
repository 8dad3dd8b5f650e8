"""The tweetcat service: Kafka in, labelled records out."""
