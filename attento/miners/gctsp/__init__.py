"""GCTSP-Net (GIANT 3.1): concepts, events and events' elements from clusters of queries and titles."""

from attento.miners.gctsp.mining import MinedConcept, MinedEvent, mine_concepts, mine_events

__all__ = ["MinedConcept", "MinedEvent", "mine_concepts", "mine_events"]
