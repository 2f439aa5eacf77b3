"""Our own segmenter, in the two tiers whose weights come with the package."""
