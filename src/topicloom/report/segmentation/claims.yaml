# What the papers claim, each as one comparison by the measure that its paper reports.
# `tests` starts with the paper's corpus and goes on to its stand-ins: the first with scores is used.
# Models that learn are trained on that corpus, or under `transfer` on another.

- source: Koshorek 2018
  claims:
    - {statement: TextSeg beats GraphSeg on Wikipedia, model: textseg, rival: graphseg, tests: [wiki50], transfer: true}
    - {statement: GraphSeg beats a Wikipedia-trained TextSeg on Choi, model: graphseg, rival: textseg, tests: [choi], transfer: true}
    - {statement: TextSeg beats Chen's ordered topics on Cities, model: textseg, rival: chen, measure: word_pk, tests: [cities], transfer: true}

- source: Arnold 2019
  claims:
    - {statement: SECTOR beats C99, model: sector, rival: c99, tests: &wikisection [wikisection_en, enwiki, demo_wiki]}

- source: Barrow 2020, second-hand
  claims:
    - {statement: S-LSTM beats SECTOR, model: slstm, rival: sector, tests: *wikisection}
    - {statement: S-LSTM beats TextSeg, model: slstm, rival: textseg, tests: *wikisection}

- source: Badjatiya 2018
  claims:
    - {statement: Attention improves the CNN-BiLSTM, model: attention_cnn, rival: attention_cnn_plain, measure: windowdiff, tests: [wikipedia300], transfer: true}
    - {statement: The attention CNN-BiLSTM beats BayesSeg on Clinical, model: attention_cnn, rival: bayesseg_count, measure: windowdiff, tests: [clinical], transfer: true}

- source: Glavas 2020
  claims:
    - {statement: A two-level transformer beats TextSeg, model: tlt, rival: textseg, tests: &wiki727k [wiki727k, enwiki, demo_wiki]}
    - {statement: The coherence loss improves the two-level transformer, model: cats, rival: tlt, tests: *wiki727k}
    - {statement: The coherence loss helps in a language not trained on, model: cats_multilingual, rival: tlt_multilingual, tests: &german [wikisection_de, dewiki, demo_de], transfer: true}

- source: Xing 2020
  claims:
    - {statement: Xing's basic model beats TextSeg, model: xing_basic, rival: textseg, tests: *wikisection}
    - {statement: The auxiliary loss (AUX) helps, model: xing_aux, rival: xing_basic, tests: *wikisection}
    - {statement: Restricted self-attention (RSA) helps, model: xing_rsa, rival: xing_basic, tests: *wikisection}
    - {statement: AUX and RSA help in transfer, model: xing, rival: xing_basic, tests: [wiki50], transfer: true}
    - {statement: AUX and RSA help in German, model: xing, rival: xing_basic, tests: *german}
    - {statement: AUX and RSA help in Chinese, model: xing, rival: xing_basic, tests: [section_zh, zhwiki, demo_zh]}

- source: Lukasik 2020, second-hand
  claims:
    - {statement: Cross-segment BERT beats TextSeg, model: cross_segment, rival: textseg, measure: f1, tests: *wiki727k}
    - {statement: Hierarchical BERT beats BERT + BiLSTM, model: hierarchical_bert, rival: bert_bilstm, measure: f1, tests: *wiki727k}
    - {statement: Cross-segment BERT needs the context after the gap, model: cross_segment, rival: cross_segment_left, measure: f1, tests: *wiki727k}

- source: Li 2018, second-hand
  claims:
    - {statement: SEGBOT beats C99 on Choi, model: segbot, rival: c99, tests: [choi]}
    - {statement: "SEGBOT beats C99 on Choi's unseen passages (a stricter test than the paper's)", model: segbot, rival: c99, tests: [choi_clean]}

- source: Wang 2016, by its design
  claims:
    - {statement: Cue phrases help on web pages, model: cue_phrase, rival: cue_phrase_no_cue, measure: f1, tests: [web_zh, demo_web_zh]}

- source: Wang 2017, by its design
  claims:
    - {statement: Coherence learnt without labels beats TextTiling's word overlap, model: ranking, rival: texttiling, tests: *wiki727k}

- source: Wang 2018, second-hand
  claims:
    - {statement: NeuralEDUSeg beats SEGBOT on discourse units, model: eduseg, rival: segbot, measure: f1, tests: &discourse [rst_dt, gum, demo_edu]}

- source: Wang 2018, by its design
  claims:
    - {statement: Contextual vectors improve NeuralEDUSeg, model: eduseg, rival: eduseg_no_context, measure: f1, tests: *discourse}
    - {statement: Restricted self-attention improves NeuralEDUSeg, model: eduseg, rival: eduseg_no_attention, measure: f1, tests: *discourse}

- source: Choi 2000
  claims:
    - {statement: C99 beats TextTiling, model: c99, rival: texttiling, tests: [choi_3_11], transfer: true}

- source: Glavas 2016
  claims:
    - {statement: GraphSeg beats C99, model: graphseg, rival: c99, tests: [choi_3_11], transfer: true}
