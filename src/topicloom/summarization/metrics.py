"""ROUGE as rouge-score computes it, with a tokenizer that reads every script."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from statistics import fmean

import regex
from rouge_score.rouge_scorer import RougeScorer
from rouge_score.tokenizers import DefaultTokenizer

from topicloom.summarization.scores import Rouge

# These scripts put no spaces between words, so each character is a word.
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Line_Break=Complex_Context}]"
_LETTER = r"[\p{L}\p{N}]"
_WORD = regex.compile(
    rf"[{_LETTER}&&{_UNSPACED}]\p{{M}}*|(?:[{_LETTER}--{_UNSPACED}]\p{{M}}*)+", regex.V1
)
_SENTENCE_END = regex.compile(r"(?<=\p{Sentence_Terminal})\s+|(?<=[。！？])")
_ENGLISH = DefaultTokenizer(use_stemmer=True)


def rouge(summaries: Sequence[str], references: Sequence[Sequence[str]]) -> Rouge:
    """Each summary's F1 in percent, averaged over its references, of which it needs one."""
    scorer = RougeScorer(list(Rouge.model_fields), tokenizer=_Tokenizer())
    scores = [
        [scorer.score(_sentence_lines(reference), _sentence_lines(summary)) for reference in own]
        for summary, own in zip(summaries, references, strict=True)
    ]
    return Rouge(
        **{
            name: [round(100 * fmean(one[name].fmeasure for one in own), 2) for own in scores]
            for name in Rouge.model_fields
        }
    )


class _Tokenizer:
    def tokenize(self, text: str) -> list[str]:
        words = _WORD.findall(unicodedata.normalize("NFKC", text).lower())
        return [token for word in words for token in _tokens(word)]


@lru_cache(maxsize=100_000)
def _tokens(word: str) -> list[str]:
    """rouge-score's stems, which published figures rest on, unless it would drop the word whole."""
    return _ENGLISH.tokenize(word) or [word]


def _sentence_lines(text: str) -> str:
    """ROUGE-Lsum takes a line for a sentence."""
    return _SENTENCE_END.sub("\n", text)
