import string
import tarfile
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """The slow ones first, so that no process is left to finish them alone."""
    items.sort(key=lambda item: item.path.parent.name not in ("cluster", "workflow"))


@pytest.fixture(scope="session")
def mirror():
    folder = Path(__file__).parents[2] / "shared" / "datasets"
    if not folder.is_dir():
        pytest.skip("needs a mirror of the real corpora")
    return folder


@pytest.fixture(scope="session")
def raw_corpus(mirror, tmp_path_factory):
    def unpack(name):
        folder = tmp_path_factory.getbasetemp() / "raw" / name
        if not folder.exists():
            with tarfile.open(mirror / f"{name}.tar.xz") as archive:
                archive.extractall(folder, filter="data")
        return folder

    return unpack


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory):
    """A random two-layer BERT. It knows single characters and the words w0 to w99."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    characters = string.ascii_lowercase + string.digits
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *characters, *string.punctuation]
    pieces += [f"##{character}" for character in characters] + [f"w{n}" for n in range(100)]
    pieces += map(chr, range(0x4E00, 0x9FA6))
    folder = tmp_path_factory.mktemp("tiny_bert")
    BertTokenizer(vocab={piece: n for n, piece in enumerate(pieces)}).save_pretrained(folder)
    torch.manual_seed(0)
    shape = dict(hidden_size=32, num_hidden_layers=2, num_attention_heads=2, intermediate_size=64)
    BertModel(BertConfig(vocab_size=len(pieces), **shape)).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def tiny_bart(tmp_path_factory):
    """A random two-layer BART that reads bytes."""
    import torch
    from tokenizers.pre_tokenizers import ByteLevel
    from transformers import BartConfig, BartForConditionalGeneration, BartTokenizer

    pieces = ["<s>", "<pad>", "</s>", "<unk>", "<mask>", *sorted(ByteLevel.alphabet())]
    folder = tmp_path_factory.mktemp("tiny_bart")
    vocabulary = {piece: n for n, piece in enumerate(pieces)}
    BartTokenizer(vocab=vocabulary, merges=[]).save_pretrained(folder)
    torch.manual_seed(0)
    shape = {
        f"{side}_{name}": size
        for side in ("encoder", "decoder")
        for name, size in (("layers", 2), ("attention_heads", 2), ("ffn_dim", 64))
    }
    config = BartConfig(vocab_size=len(pieces), d_model=32, init_std=0.2, **shape)
    BartForConditionalGeneration(config).save_pretrained(folder)
    return folder
