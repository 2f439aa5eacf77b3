"""A generated corpus with CCKS2020's files and proportions. It measures cost, never quality."""

import json
from collections import Counter

import numpy as np
from scipy.optimize import brentq

from topicloom.encoders.words import jieba
from topicloom.linking.benchmark import scale

ENTITIES = 324_000
TEXTS = {"train": 70_000, "dev": 10_000}  # for that many entities
MENTIONS = (3, 4, 4, 4, 4)  # of a text
COMMON_NAMES = 0.02  # entities named by a common word, which descriptions are full of
CANDIDATES = 5.7  # of a mention on average, as in CCKS2019
NIL = 0.1  # of the mentions


def generate(folder, entities, seed=0):
    folder.mkdir(parents=True)
    scale.generate(folder / "kb.json", entities, seed)
    records = [*map(json.loads, (folder / "kb.json").read_text("utf-8").splitlines())]
    counts = jieba().dt.FREQ
    common = sorted((word for word in counts if len(word) > 1), key=counts.get, reverse=True)
    for record, word in zip(records[entities // 2 :], common[: int(COMMON_NAMES * entities)]):  # noqa: B905
        record["subject"] = word
    write(folder / "kb.json", records)

    meanings = Counter(record["subject"] for record in records)
    sizes = np.array([meanings[record["subject"]] for record in records], float)
    power = brentq(lambda power: np.average(sizes, weights=sizes**power) - CANDIDATES, -5, 5)
    odds = sizes**power / (sizes**power).sum()
    rng = np.random.default_rng(seed)
    for split, count in TEXTS.items():
        drawn = rng.choice(entities, (count * entities // ENTITIES, max(MENTIONS)), p=odds)
        meant = ([records[at] for at in row[: rng.choice(MENTIONS)]] for row in drawn)
        write(folder / f"{split}.json", (text(n, own, rng) for n, own in enumerate(meant)))


def text(number, records, rng):
    """Each name, followed by a few characters of its entity's abstract unless it is NIL."""
    words, mentions = "", []
    for record in records:
        nil, abstract = rng.random() < NIL, record["data"][0]["object"]
        label = rng.choice(["NIL_Work", "NIL_Person"]) if nil else record["subject_id"]
        mentions.append({"kb_id": label, "mention": record["subject"], "offset": str(len(words))})
        start = rng.integers(len(abstract) - 4)
        words += record["subject"] + ("是什么" if nil else abstract[start : start + 4])
    return {"text_id": str(number), "text": words, "mention_data": mentions}


def write(file, records):
    with file.open("w", encoding="utf-8") as stream:
        stream.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
