"""Which segmentation runs a config asks for, and what each is scored on."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from topicloom.config import Config
from topicloom.corpora.registry import EMBEDDED, FORMATS
from topicloom.corpora.sources import SOURCES
from topicloom.encoders.settings import WordSettings
from topicloom.errors import UserError, unknown_name
from topicloom.segmentation.catalogue import Recipe, model_names, recipe
from topicloom.segmentation.experiments import TableSettings
from topicloom.segmentation.own.folders import SHIPPED
from topicloom.segmentation.registry import ARCHITECTURES
from topicloom.segmentation.scores import Column, Plan, PlannedCorpus, PlannedModel, PlannedTable

TRIVIAL = ["no_boundaries", "random"]
NO_CORPUS = "none"


@dataclass
class Run:
    model: str
    train: str
    recipe: Recipe
    tests: dict[str, None] = field(default_factory=dict)  # an ordered set

    @property
    def name(self) -> str:
        return f"{self.model}.{self.train}"


class Planner:
    def __init__(self, config: Config) -> None:
        self.config, self.track = config, config.segmentation
        self._check_names()
        self.runs: dict[str, Run] = {}
        self.held_out: dict[str, dict[str, None]] = {}  # a training corpus -> all its test sets
        tables = {name: self._table(self.track.tables[name]) for name in self.track.run}
        tables = {name: table for name, table in tables.items() if self._wanted(table)}
        corpora = [
            c
            for table in tables.values()
            for column in table.columns
            for c in (column.train, column.test)
        ]
        self.plan = Plan(
            preset=config.preset,
            description=config.description,
            seeds=config.seeds,
            tables=tables,
            models={
                model: self._model(model) for table in tables.values() for model in table.models
            },
            corpora={name: self._corpus(name) for name in corpora},
        )

    def seeds(self, run: Run) -> list[int]:
        return self.config.seeds if run.recipe.trained else self.config.seeds[:1]

    def timed(self) -> list[str]:
        table = self.plan.tables.get(self.track.timing.table)
        columns = [c for c in table.columns if c.test == self.track.timing.corpus] if table else []
        return (
            [run for model, run in columns[0].runs.items() if model not in TRIVIAL]
            if columns
            else []
        )

    def encoder_id(self, encoder: str, train: str) -> str:
        """Learnt word vectors carry their corpus's name, and equal ones are made only once."""
        settings = self.config.encoders[encoder]
        if not isinstance(settings, WordSettings) or settings.source:
            return encoder
        general = settings.model_copy(update={"corpus": None})
        name = next((name for name, own in self.config.encoders.items() if own == general), encoder)
        return f"{name}.{settings.corpus or train}"

    def missing(self, corpus: str) -> bool:
        settings = self.config.corpora[corpus]
        return not (settings.source or settings.path or settings.format in EMBEDDED)

    def _wanted(self, table: PlannedTable) -> bool:
        return self.track.only is None or bool(set(table.models) & set(self.track.only))

    def _table(self, table: TableSettings) -> PlannedTable:
        models, tests = table.models, table.test
        if table.open:
            models, tests = (
                models + self._new_models(),
                (tests or table.train) + self._new_corpora(),
            )
        only = self.track.only
        models = list(dict.fromkeys(TRIVIAL + [m for m in models if only is None or m in only]))
        pairs = [(train, test) for train in table.train for test in tests or [train]]
        for train, test in pairs:
            if not self.missing(test):
                self.held_out.setdefault(train, {})[test] = None
        wanted = only is None or set(models) & set(only)
        return PlannedTable(
            title=table.title,
            note=table.note,
            models=models,
            columns=[self._column(models if wanted else [], *pair) for pair in pairs],
            measures=table.measures,
            sweep=table.sweep,
            sweep_values={
                model: getattr(settings, table.sweep)
                for model in models
                if hasattr(
                    settings := recipe(self.config, model, table.train[0]).settings, table.sweep
                )
            },
        )

    def _column(self, models: list[str], train: str, test: str) -> Column:
        runs = {}
        for model in [] if self.missing(train) or self.missing(test) else models:
            own = recipe(self.config, model, train)
            run = self._run(model, train if own.encoders else NO_CORPUS, own)
            run.tests[test] = None
            runs[model] = run.name
            self._run(own.weights, run.train, recipe(self.config, own.weights, train))
        return Column(train=train, test=test, runs=runs)

    def _run(self, model: str, train: str, own: Recipe) -> Run:
        run = Run(model, train, own)
        return self.runs.setdefault(run.name, run)

    def _new_models(self) -> list[str]:
        named = {model for table in self.track.tables.values() for model in table.models}
        return [model for model in model_names(self.config) if model not in named | set(TRIVIAL)]

    def _new_corpora(self) -> list[str]:
        named = {name for table in self.track.tables.values() for name in table.train + table.test}
        return [name for name, own in self.config.corpora.items() if own.path and name not in named]

    def _model(self, name: str) -> PlannedModel:
        own = recipe(self.config, name)
        return PlannedModel(
            label=self.track.models.get(name, {}).get("label", name),
            architecture=own.architecture,
            paper=ARCHITECTURES[own.architecture].paper,
            supervised=own.trained or own.architecture in SHIPPED,
        )

    def _corpus(self, name: str) -> PlannedCorpus:
        settings = self.config.corpora[name]
        source = SOURCES.get(settings.source or "")
        return PlannedCorpus(
            label=settings.label or name,
            language=settings.language,
            stands_in_for=settings.stands_in_for,
            sampled="test" in settings.max_documents,
            credit=source.credit if source else "",
            licence=source.licence if source else "",
            missing=f"not public: set corpora.{name}.path" if self.missing(name) else "",
        )

    def _check_names(self) -> None:
        config, track = self.config, self.track
        models = model_names(config)
        for name in (*config.corpora, *config.encoders, *models):
            if not re.fullmatch(r"[\w-]+", name) or name == NO_CORPUS:
                raise UserError(f"'{name}' cannot name files: use letters, digits, _ and -")
        for model in models:
            recipe(config, model)
        for name, corpus in config.corpora.items():
            _check(f"corpora.{name}", "format", [corpus.format], FORMATS)
            _check(f"corpora.{name}", "source", [corpus.source], SOURCES)
            if corpus.path and not Path(corpus.path).expanduser().exists():
                raise UserError(f"corpora.{name}.path: there is no {corpus.path}")
        for name, encoder in config.encoders.items():
            if isinstance(encoder, WordSettings):
                _check(f"encoders.{name}", "source", [encoder.source], SOURCES)
                _check(f"encoders.{name}", "corpus", [encoder.corpus], config.corpora)
        _check("segmentation.run", "table", track.run, track.tables)
        _check("segmentation.only", "model", track.only or [], models)
        _check("segmentation.timing", "table", [track.timing.table], track.tables)
        _check("segmentation.timing", "corpus", [track.timing.corpus], config.corpora)
        _check("segmentation.per_corpus", "corpus", track.per_corpus, config.corpora)
        for name, changes in track.per_corpus.items():
            place = f"segmentation.per_corpus.{name}"
            _check(place, "model", changes.models, models)
            _check(
                place, "encoder", [*changes.encoders, *changes.encoders.values()], config.encoders
            )
            for model in ["textseg", *changes.models]:  # any network checks `networks`
                recipe(config, model, name)
        for name, table in track.tables.items():
            _check(f"segmentation.tables.{name}", "model", table.models, models)
            _check(
                f"segmentation.tables.{name}", "corpus", table.train + table.test, config.corpora
            )


def _check(place: str, kind: str, names: Iterable[str | None], known: Iterable[str]) -> None:
    for name in names:
        if name is not None and name not in known:
            raise UserError(f"{place}: {unknown_name(kind, name, known)}")
