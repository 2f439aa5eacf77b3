"""What the shipped word vectors say of a noun: its gender, and what kind of thing it names."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import torch

from topicloom.summarization.parsing.folders import SHIPPED, VECTORS

# Model-written examples. A ridge regression extends each class to the whole vocabulary.
_EXAMPLES = {
    "male": "man boy father brother son husband uncle king guy dad boyfriend grandfather mr"
    " gentleman nephew actor john james robert michael david peter tom paul mike george josh"
    " adam ben ahmed carlos ivan jake luke steve",
    "female": "woman girl mother sister daughter wife aunt queen lady mom mum girlfriend mrs"
    " grandmother niece actress mary anna sarah elizabeth kate emma lisa susan julia maria amy"
    " laura jane helen olivia fatima lucy",
    "person": "person teacher doctor friend student author lawyer officer child baby boss"
    " neighbor driver president scientist people workers kids parents smith johnson miller garcia",
    "group": "company government team university committee party police court army band family"
    " agency council club organization microsoft nasa congress google bbc",
    "place": "city country town island village park street region river house building room"
    " airport london france china america paris texas york restaurant",
    "time": "day year week month morning time today tomorrow monday friday january summer"
    " century hour minutes night weekend",
    "object": "book car phone table money food bag computer dress water picture ticket door"
    " cake shoes keys movie letter",
    "idea": "idea problem research law plan reason process question change method meeting"
    " language history way decision results system fact",
}
CLASSES = tuple(_EXAMPLES)


class Lexicon:
    def __init__(self) -> None:
        saved = torch.load(SHIPPED / "parsing" / VECTORS, weights_only=True)
        self._rows: dict[str, int] = saved["vocab"]["_unit2id"]
        self._vectors = torch.nn.functional.normalize(saved["emb"].float()).numpy()
        classes = [number for number, words in enumerate(_EXAMPLES.values()) for _ in words.split()]
        examples = self.vectors(" ".join(_EXAMPLES.values()).split())
        targets = np.eye(len(CLASSES))[classes]
        targets[:, 2] = targets[:, :3].sum(axis=1)  # men and women are persons
        gram = examples.T @ examples + np.eye(examples.shape[1])
        self.to_classes = np.linalg.solve(gram, examples.T @ targets).astype(np.float32)

    def vectors(self, words: Sequence[str]) -> np.ndarray:
        """Of unit length, or zero for an unknown word."""
        return self._vectors[[self._rows.get(word, 0) for word in words]]


lexicon = cache(Lexicon)
