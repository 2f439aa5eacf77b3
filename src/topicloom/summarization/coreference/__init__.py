"""Which words of a dialogue refer to the same person or thing."""
