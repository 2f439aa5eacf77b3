"""Tokens, tags and dependency trees for the turns of a dialogue, by Stanza."""
