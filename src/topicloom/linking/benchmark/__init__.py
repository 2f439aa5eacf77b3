"""The jobs of the workflow's `linking` target."""
