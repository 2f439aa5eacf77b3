"""What the benchmark runs on."""

PEER_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
CORPUS = "wiki50"
CHONKIE_THRESHOLDS = (0.2, 0.4, 0.6)  # besides its default
MEGABYTES = (5, 50)
