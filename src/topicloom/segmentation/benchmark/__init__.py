"""The shipped segmenters beside the chunkers that people use, from raw text to segments."""
