"""The encoder class for each kind."""

ENCODERS = {
    "words": "topicloom.encoders.lexical:WordEncoder",
    "tags": "topicloom.encoders.lexical:TagEncoder",
    "bloom": "topicloom.encoders.lexical:BloomEncoder",
    "pieces": "topicloom.encoders.transformer:PieceEncoder",
    "sentences": "topicloom.encoders.transformer:SentenceEncoder",
    "contextual": "topicloom.encoders.transformer:ContextualEncoder",
}
