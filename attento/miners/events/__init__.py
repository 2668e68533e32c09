"""Events (GIANT 3.1), mined from event queries and from news articles."""
