import json
import shutil

import pytest
from click.testing import CliRunner

from topicloom import Dialogue, Summarizer, UserError, read
from topicloom.cli.main import main
from topicloom.corpora.dialogues.samples import sample_chats
from topicloom.documents import Turn
from topicloom.summarization import summarizer as module
from topicloom.summarization.discourse.parser import DiscourseParser
from topicloom.summarization.discourse.settings import DiscourseSettings
from topicloom.summarization.model import Model
from topicloom.summarization.names import respelt

CAKE = "Ann: I baked a cake.\nBo: Can you bring it tomorrow?\nAnn: Yes, I will."
BIKE = "Cy: My bike has a flat tyre again.\nDi: I can fix that for you today."
GERMAN = "Ute: Ich habe heute einen Kuchen gebacken.\nJan: Kannst du ihn morgen früh mitbringen?"
RECORDS = [{"dialogue": CAKE, "summary": "cake"}, {"dialogue": BIKE, "summary": "bike"}]


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def lines(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records), "utf-8")
    return path


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("summaries")
    other = {"dialogue": "Ed: The train is late.\nFay: Then take the bus.", "summary": "cake"}
    return lines(folder / "train.jsonl", RECORDS), lines(folder / "dev.jsonl", [other])


@pytest.fixture(scope="module")
def trained(tiny_bart, data, tmp_path_factory):
    """With all three graphs. The discourse parser that it was given is then deleted."""
    folder, chats = tmp_path_factory.mktemp("trained"), sample_chats()
    (folder / "parser").mkdir()
    parser = DiscourseParser.train(chats["train"], chats["dev"], DiscourseSettings(trees=3), 0)
    parser.save(folder / "parser")
    graphs = [part for kind in ("topics", "Action", "discourse") for part in ("--graph", kind)]
    result = run(
        *("train", "summarizer", data[0], "--dev", data[1], "--out", folder / "model"),
        *("--model", tiny_bart, *graphs, "--discourse", folder / "parser", "--epochs", 2),
    )
    assert result.exit_code == 0, result.output
    shutil.rmtree(folder / "parser")
    return folder / "model"


def test_a_saved_summariser_holds_all_it_needs(trained, tmp_path):
    summarizer = Summarizer.load(trained, beams=2)
    assert summarizer.model.settings.graphs.kinds == ["discourse", "action", "topics"]
    summaries = summarizer([CAKE, BIKE])
    assert all(summaries)
    summarizer.save(tmp_path / "copy")
    assert Summarizer.load(tmp_path / "copy")([CAKE, BIKE]) == summaries
    suffixes = {file.suffix for file in trained.rglob("*") if file.is_file()}
    assert suffixes <= {".json", ".safetensors", ".txt"}


def test_training_learns_the_summaries(tiny_bart, data, monkeypatch):
    from topicloom.summarization import custom

    eager = custom._TRAINING.model_copy(update={"learning_rate": 0.01, "evaluations": 1})
    monkeypatch.setattr(custom, "_TRAINING", eager)
    summarizer = Summarizer.train(*data, model=tiny_bart, epochs=80)
    assert summarizer([CAKE, BIKE]) == ["cake", "bike"]
    found = summarizer.evaluate(data[0])
    assert (found.dialogues, found.model.rouge1, found.failures) == (2, 100, [])
    assert found.lead3.rouge1 == pytest.approx(100 * (2 / 16 + 2 / 17) / 2, abs=0.01)


@pytest.fixture
def echo(monkeypatch, tiny_bart):
    """A model that answers with what it read, and crashes on a mention of gremlins."""

    def generate(model, examples):
        texts = model.tokenizer.batch_decode([e.source for e in examples], skip_special_tokens=True)
        if any("gremlins" in text for text in texts):
            raise RuntimeError("out of memory")
        return [" ".join(text.split()) for text in texts]

    monkeypatch.setattr(Model, "_generate", generate)
    folder = tiny_bart.parent / "distilbart"  # a name that says it is English
    shutil.copytree(tiny_bart, folder, dirs_exist_ok=True)
    return folder


def test_a_long_conversation_is_read_whole(echo):
    turns = [f"{'AB'[n % 2]}nn: This is what I have to say about item {n}." for n in range(150)]
    summary = Summarizer.load(echo)("\n".join(turns))
    assert summary.replace("\n", " ") == " ".join(turns)
    assert 8 < len(summary.splitlines()) < 20


def test_text_before_the_first_speaker_is_read(echo):
    chat = f"We met on Monday.\n{CAKE}\nBo: Thank you.\nAnn: See you."
    assert Summarizer.load(echo)(chat) == " ".join(chat.split())


def test_failures_are_listed_after_the_rest(echo, tmp_path):
    texts = {"a": CAKE, "b": GERMAN, "c": CAKE + " The gremlins will too.", "d": BIKE, "e": ""}
    file = lines(tmp_path / "in.jsonl", [{"id": k, "text": v} for k, v in texts.items()])
    result = run("summarize", file, "--model", echo, "--format", "jsonl")
    assert result.exit_code == 1
    assert [json.loads(line) for line in result.stdout.splitlines()] == [
        {"id": key, "summary": " ".join(texts[key].split())} for key in "ade"
    ]
    german, crash = result.output.splitlines()[-2:]
    assert german.startswith("Error: b: ")
    assert "English only, and this seems to be in German" in german
    assert crash.startswith("Error: c: summarising failed")


def test_a_string_a_document_and_a_file_agree(echo, tmp_path):
    file = tmp_path / "chat.txt"
    file.write_text(CAKE.replace("\n", "\r\n") + "\x1b[2J", "utf-16")
    summarizer = Summarizer.load(echo)
    assert summarizer(read(file)) == [summarizer(CAKE + "\x1b[2J")]
    assert "\x1b" not in run("summarize", file, "--model", echo).stdout


def test_evaluate_shows_the_baseline(data):
    result = run("evaluate", "summarizer", data[0], "--model", "lead3")
    ours, baseline = (line.split()[1:] for line in result.stdout.splitlines()[2:])
    assert ours == baseline == ["12.1", "0.0", "12.1", "12.1"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda bart, data: Summarizer.load("flan-t5-bse"), "flan-t5-base"),
        (lambda bart, data: Summarizer.load(data[0].parent), "not a topicloom model folder"),
        (lambda bart, data: Summarizer.load("lead3")(3), "not int"),
        (lambda bart, data: Summarizer.load("lead3", beams=0), "beams"),
        (lambda bart, data: Summarizer.train(*data, model=bart, graphs=["actions"]), "action"),
        (lambda bart, data: Summarizer.train(*data, model=bart, graphs="discourse"), "a parser"),
        (lambda bart, data: Summarizer.train(data[1], model=bart), "no dialogue is left"),
        (lambda bart, data: Summarizer.train([CAKE], model=bart), "with summaries"),
    ],
)
def test_mistakes_are_named(tiny_bart, data, call, message):
    with pytest.raises(UserError, match=message):
        call(tiny_bart, data)


def test_a_dialogue_past_the_limit_is_refused():
    huge = Dialogue("huge", [Turn("Ann", "x" * (module.MOST_CHARACTERS + 1))])
    with pytest.raises(UserError, match=r"huge: .* the limit is 10,000,000"):
        Summarizer.load("lead3")(huge)


def test_a_mistyped_folder_is_not_looked_for_online(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "models").mkdir()
    with pytest.raises(UserError, match="models/typo: no such folder"):
        Summarizer.load("models/typo")


def test_a_line_that_runs_into_the_limit_ends_with_a_whole_sentence(tiny_bart, monkeypatch):
    long = "Ann baked. Bo paid 1.5 euros! " + "and then " * 120
    monkeypatch.setattr(Model, "summarise", lambda *_: [f"{long}\nBo came. Then left"])
    summary = Summarizer.load(tiny_bart)(CAKE)
    assert summary == "Ann baked. Bo paid 1.5 euros!\nBo came. Then left"


def test_a_name_that_is_misspelt_on_repeating_it_is_corrected():
    turns = [Turn("Tobias Okoro", "Ask Tobia."), Turn("Theo", "Yes.")]
    written = "Tobias Okoro and Theo ask Tobia. They agree. Tobiaz Okora goes."
    assert respelt(written, turns) == written.replace("Tobiaz Okora", "Tobias Okoro")
