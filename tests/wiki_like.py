"""A generated corpus in Wiki-727K's form. It measures cost, never quality."""

import io
import tarfile

import numpy as np

SPLITS = ["train"] * 8 + ["dev", "test"]


def generate(file, documents):
    """Each has about 6 sections of 8 sentences of 22 words, by Zipf's law."""
    rng = np.random.default_rng(0)
    letters = np.array(list("abcdefghijklmnopqrstuvwxyz"))
    words = np.array(
        ["".join(rng.choice(letters, rng.integers(2, 9))) for _ in range(50_000)], object
    )
    with tarfile.open(file, "w:bz2") as archive:
        for number in range(documents):
            lines = []
            for heading in rng.choice(words[:100], rng.integers(3, 10)):
                lines.append(f"========,2,{heading}.")
                for length in rng.integers(8, 37, rng.integers(2, 15)):
                    ranks = (len(words) ** rng.random(length)).astype(int)
                    lines.append(" ".join(words[ranks - 1]) + ".")
            text = "\n".join(lines).encode()
            member = tarfile.TarInfo(f"{SPLITS[number % 10]}/{number}")
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text))
