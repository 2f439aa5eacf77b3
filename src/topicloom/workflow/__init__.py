"""What the Snakefile and the rules' scripts call."""

import gc

# Importing torch and transformers makes a million objects, none of them garbage. At its usual
# pace the collector adds half again to that, in every job.
gc.set_threshold(100_000, 50, 100)
