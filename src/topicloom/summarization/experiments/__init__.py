"""The jobs of the summarisation track."""
