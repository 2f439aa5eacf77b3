"""What the benchmark runs on."""

PEER_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
MATCHER_ENCODER = "google-bert/bert-base-chinese"
