"""Every segmentation architecture. To add one, write its file and a line here."""

from dataclasses import dataclass

from topicloom.segmentation import settings as nets
from topicloom.segmentation.baselines import settings as bases
from topicloom.settings import Settings

NEURAL_MODEL = "topicloom.segmentation.neural:NeuralModel"  # what runs a trained architecture


@dataclass(frozen=True)
class Architecture:
    target: str  # module:class, below topicloom.segmentation
    settings: type[Settings] = nets.NetworkSettings
    paper: str = ""

    @property
    def path(self) -> str:
        return f"topicloom.segmentation.{self.target}"

    @property
    def trained(self) -> bool:
        return issubclass(self.settings, nets.NetworkSettings)


# fmt: off
ARCHITECTURES = {
    "no_boundaries": Architecture("baselines.trivial:NoBoundaries", bases.BaselineSettings),
    "random": Architecture("baselines.trivial:RandomBoundaries", bases.BaselineSettings),
    "commonest_topic": Architecture("baselines.prior:CommonestTopic"),
    "texttiling": Architecture("baselines.texttiling:TextTiling", bases.TextTilingSettings, "Hearst 1997"),
    "c99": Architecture("baselines.c99:C99", bases.C99Settings, "Choi 2000"),
    "bayesseg": Architecture("baselines.bayesseg:BayesSeg", bases.BayesSegSettings, "Eisenstein 2008"),
    "graphseg": Architecture("baselines.graphseg:GraphSeg", bases.GraphSegSettings, "Glavas 2016"),
    "chen": Architecture("baselines.chen:OrderedTopics", bases.OrderedTopicsSettings, "Chen 2009"),
    "textseg": Architecture("models.textseg:TextSeg", nets.NetworkSettings, "Koshorek 2018"),
    "slstm": Architecture("models.slstm:SLstm", nets.SLstmSettings, "Barrow 2020"),
    "attention_cnn": Architecture("models.attention_cnn:AttentionCnn", nets.AttentionCnnSettings, "Badjatiya 2018"),
    "cats": Architecture("models.cats:Cats", nets.CatsSettings, "Glavas 2020"),
    "cue_phrase": Architecture("models.cue_phrase:CuePhrase", nets.CuePhraseSettings, "Wang 2016"),
    "ranking": Architecture("models.ranking:CoherenceRanking", nets.RankingSettings, "Wang 2017"),
    "segbot": Architecture("models.segbot:Segbot", nets.SegbotSettings, "Li 2018"),
    "eduseg": Architecture("models.eduseg:EduSeg", nets.EduSegSettings, "Wang 2018"),
    "xing": Architecture("models.xing:Xing", nets.XingSettings, "Xing 2020"),
    "cross_segment": Architecture("models.lukasik:CrossSegment", nets.CrossSegmentSettings, "Lukasik 2020"),
    "bert_bilstm": Architecture("models.lukasik:BertBiLstm", nets.BertSettings, "Lukasik 2020"),
    "hierarchical_bert": Architecture("models.lukasik:HierarchicalBert", nets.BertSettings, "Lukasik 2020"),
    "sector": Architecture("models.sector:Sector", nets.SectorSettings, "Arnold 2019"),
    "fast": Architecture("own.tables:Fast", bases.BaselineSettings),
    "accurate": Architecture("own.tables:Accurate", bases.BaselineSettings),
}
# fmt: on
