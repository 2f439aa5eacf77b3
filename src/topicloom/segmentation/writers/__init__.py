"""The output formats of `topicloom segment`. Each turns results into pieces of text."""
