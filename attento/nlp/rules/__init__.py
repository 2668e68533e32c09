"""The rules that a `Language` supplies to each miner. The base classes hold language-neutral defaults."""
