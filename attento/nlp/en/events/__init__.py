"""The parts of `EnglishEventRules`."""
