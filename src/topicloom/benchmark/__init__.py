"""The workflow's `benchmark` target: what every feature costs, beside its peers."""
