# Every setting of the workflow; docs/configuration.md explains them.
# The top level holds the papers' sizes. A preset, at the end, changes what it needs to.

preset: demo
tracks: [segmentation, linking, summarization]
seeds: [0]
device: cpu # cpu, cuda, mps, or auto for the best one found
threads: 1 # for each job; small models go faster side by side than on several threads each
mirror: null # a folder of NAME.tar.xz to copy corpora from, in place of downloading them
downloads: results/downloads
speed: {steps: 1000, corpus: enwiki, linking_corpus: bible_names} # the `speed` target

corpora:
  enwiki: {format: wikitext, source: enwiki, label: English Wikipedia, stands_in_for: Wiki-727K and WikiSection, split: [0.9, 0.05, 0.05], topics: 30}
  wiki50: {format: wiki727k, source: wiki50, label: Wiki-50}
  wiki727k_sample: {format: wiki727k, source: wiki727k_sample, label: Wiki-727K sample, stands_in_for: Wiki-727K}
  choi: {format: ref, source: choi, label: Choi, split: [0.8, 0.1, 0.1], keep_overlap: true}
  choi_3_11: {format: ref, source: choi, files: "*/3-11/*", label: Choi 3-11}
  choi_clean: {format: choi_clean, source: choi, label: Choi (clean split)}
  clinical: {format: ref, source: clinical, label: Clinical}
  manifesto: {format: ref, source: manifesto, label: Manifesto}
  wikipedia300: {format: wikipedia300, source: wikipedia300, label: Wikipedia-300}
  fiction: {format: fiction, source: fiction, label: Fiction}
  jeong: {format: jeong, source: jeong, label: Jeong and Titov}
  dewiki: {format: dewiki, source: dewiki, label: German Wikipedia, stands_in_for: WikiSection German, language: de, split: [0.7, 0.1, 0.2]}
  zhwiki: {format: zhwiki, source: zhwiki, label: Chinese Wikipedia, stands_in_for: SECTION-ZH, language: zh, split: [0.6, 0.15, 0.25]}
  web_zh: {format: markdown, source: web_zh, label: Chinese web pages, stands_in_for: Wang 2016's web pages, language: zh, split: [0.7, 0.1, 0.2], units: paragraphs}
  web_en: {format: markdown, source: web_en, label: English web pages, stands_in_for: Wang 2016's web pages, split: [0.7, 0.1, 0.2], units: paragraphs}
  dialseg711: {format: dialseg711, source: dialseg711, label: DialSeg-711}
  qmsum: {format: qmsum, source: qmsum, label: QMSum}
  superdialseg: {format: superdialseg, source: superdialseg, label: SuperDialSeg}
  gum: {format: gum, source: gum, label: GUM, stands_in_for: RST-DT}
  # The official corpora that have a public address
  wiki727k: {format: wiki727k_archive, source: wiki727k, label: Wiki-727K, topics: 30, shards: 8}
  wikisection_en: {format: wikisection, source: wikisection, files: "*_en_*", label: WikiSection English}
  wikisection_de: {format: wikisection, source: wikisection, files: "*_de_*", label: WikiSection German, language: de}
  wikisection_en_city: {format: wikisection, source: wikisection, files: "*_en_city_*", label: WikiSection en_city}
  wikisection_en_disease: {format: wikisection, source: wikisection, files: "*_en_disease_*", label: WikiSection en_disease}
  wikisection_de_city: {format: wikisection, source: wikisection, files: "*_de_city_*", label: WikiSection de_city, language: de}
  wikisection_de_disease: {format: wikisection, source: wikisection, files: "*_de_disease_*", label: WikiSection de_disease, language: de}
  cities: {format: cities, source: cities, files: "*training/wikicities.merged_text", label: Cities}
  elements: {format: elements, source: elements, files: "*wikielements.text", label: Elements}
  # Those that have none. Until `path` is set, their table cells say so.
  section_zh: {format: wiki727k, path: null, label: SECTION-ZH, language: zh, split: [0.8, 0.1, 0.1]}
  rst_dt: {format: rst_dt, path: null, label: RST-DT}
  rules: {format: jsonl, path: null, label: RULES, split: [0.8, 0.1, 0.1]}
  # Embedded
  demo_wiki: {format: gensim_wikipedia, label: Wikipedia sample, stands_in_for: Wiki-727K, split: [0.7, 0.1, 0.2], topics: 8}
  demo_de: {format: sample_pages, files: de.md, label: German sample (model-written), stands_in_for: WikiSection German, language: de}
  demo_zh: {format: sample_pages, files: zh.md, label: Chinese sample (model-written), stands_in_for: SECTION-ZH, language: zh}
  demo_web_zh: {format: sample_pages, files: web_zh.md, label: Chinese web sample (model-written), stands_in_for: Wang 2016's web pages, language: zh, units: paragraphs}
  demo_web_en: {format: sample_pages, files: web_en.md, label: English web sample (model-written), stands_in_for: Wang 2016's web pages, units: paragraphs}
  demo_edu: {format: sample_edus, label: Discourse unit sample (model-written), stands_in_for: RST-DT, split: [0.7, 0.15, 0.15]}

# Word vectors are trained on the model's own corpus, unless `source` or `corpus` names another.
encoders:
  words: {kind: words}
  words_de: {kind: words}
  words_zh: {kind: words}
  glove: {kind: words}
  fasttext: {kind: words}
  tags: {kind: tags}
  bloom: {kind: bloom}
  pieces: {kind: pieces, model: &minilm sentence-transformers/all-MiniLM-L6-v2}
  large_pieces: {kind: pieces, model: *minilm}
  sentences: {kind: sentences, model: *minilm}
  contextual: {kind: contextual, model: *minilm}
  multilingual_pieces: {kind: pieces, model: &multilingual sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2}
  multilingual_sentences: {kind: sentences, model: *multilingual}

segmentation:
  convention: koshorek # of Pk and WindowDiff: koshorek, sector or nltk
  run: [transfer, in_domain, in_domain_choi, choi_3_11, multilingual, zero_shot, labelling, discourse, web,
        ablation_attention, ablation_coherence, ablation_ranking, ablation_xing, context_sweep]
  only: null # for example [textseg]
  timing: {table: transfer, corpus: wiki50, documents: 50}

  # A model is an architecture of the registry, or `like` another model, or `reuse`s another's
  # weights. Settings left out are in src/topicloom/segmentation/settings.py.
  networks: {}
  models:
    no_boundaries: {label: No boundaries}
    random: {label: Random}
    commonest_topic: {label: Commonest topic, training: {max_steps: 300, evaluations: 1, learning_rate: 0.1, schedule: linear}}
    texttiling: {label: TextTiling}
    c99: {label: C99}
    c99_count: {label: "C99, count given", like: c99, count_given: true}
    bayesseg: {label: BayesSeg}
    bayesseg_count: {label: "BayesSeg, count given", like: bayesseg, count_given: true}
    graphseg: {label: GraphSeg}
    chen: {label: Ordered topics}
    textseg: {label: TextSeg}
    slstm: {label: S-LSTM}
    slstm_teacher: {label: "S-LSTM, no exploration", like: slstm, teacher_forcing: 1}
    attention_cnn: {label: Attention CNN-BiLSTM, training: {optimizer: adadelta, learning_rate: 1.0, batch_tokens: 2000}}
    attention_cnn_plain: {label: "CNN-BiLSTM, no attention", like: attention_cnn, attention: false}
    cats: {label: CATS, inputs: {words: fasttext}, training: {learning_rate: 1.0e-4}}
    tlt: {label: TLT-TS, like: cats, coherence: false}
    cats_multilingual: {label: "CATS, multilingual", like: cats, inputs: {words: multilingual_pieces}}
    tlt_multilingual: {label: "TLT-TS, multilingual", like: cats_multilingual, coherence: false}
    cue_phrase: {label: Cue-phrase BLSTM-CNN}
    cue_phrase_no_cue: {label: without cue phrases, like: cue_phrase, without: [cue]}
    cue_phrase_no_lexical: {label: without words, like: cue_phrase, without: [lexical]}
    cue_phrase_no_pos: {label: without parts of speech, like: cue_phrase, without: [pos]}
    cue_phrase_no_length: {label: without length, like: cue_phrase, without: [length]}
    cue_phrase_no_position: {label: without position, like: cue_phrase, without: [position]}
    cue_phrase_no_hyperlink: {label: without hyperlinks, like: cue_phrase, without: [hyperlink]}
    cue_phrase_no_font: {label: without font, like: cue_phrase, without: [font]}
    ranking: {label: Coherence ranking}
    ranking_pointwise: {label: "Ranking, pointwise", like: ranking, loss: pointwise}
    ranking_documents: {label: "Ranking, documents only", like: ranking, orderings: [document]}
    ranking_paragraphs: {label: "Ranking, paragraphs only", like: ranking, orderings: [paragraph]}
    segbot: {label: SEGBOT, inputs: {words: glove}}
    eduseg: {label: NeuralEDUSeg, training: {epochs: 50, weight_decay: 1.0e-4, weight_average: 0.9999}}
    eduseg_no_attention: {label: "NeuralEDUSeg, no attention", like: eduseg, window: 0}
    eduseg_no_context: {label: "NeuralEDUSeg, word vectors only", like: eduseg, inputs: {contextual: null}}
    xing: {label: Xing +AUX+RSA}
    xing_basic: {label: Xing basic, like: xing, auxiliary_weight: 0, window: 0}
    xing_aux: {label: Xing +AUX, like: xing, window: 0}
    xing_rsa: {label: Xing +RSA, like: xing, auxiliary_weight: 0}
    cross_segment: {label: Cross-segment BERT, inputs: {bert: large_pieces}, tune_words: true, training: &finetune {learning_rate: 2.0e-5, weight_decay: 0.01, warmup_steps: 1000, schedule: linear}}
    cross_segment_short: {label: "Cross-segment, short context", like: cross_segment, left: 16, right: 16}
    cross_segment_medium: {label: "Cross-segment, medium context", like: cross_segment, left: 64, right: 64}
    cross_segment_long: {label: "Cross-segment, long context", like: cross_segment, left: 255, right: 255}
    cross_segment_left: {label: "Cross-segment, no right context", like: cross_segment, right: 0}
    bert_bilstm: {label: BERT + BiLSTM, tune_words: true, training: *finetune}
    hierarchical_bert: {label: Hierarchical BERT, hidden: 768, layers: 12, heads: 12, tune_words: true, training: *finetune}
    sector: {label: SECTOR, dev_measure: topic_map, training: {learning_rate: 0.01, batch_tokens: 16000, epochs: 50, evaluations: 50, patience: 10}}
    sector_emd: {label: "SECTOR, emd", reuse: sector, boundaries: emd}
    sector_bloom: {label: "SECTOR, Bloom", like: sector, inputs: {words: bloom}}
    sector_headings: {label: "SECTOR, headings", like: sector, head: headings}
    fast: {label: "topicloom fast (shipped)"}
    accurate: {label: "topicloom accurate (shipped)"}

  per_corpus:
    dewiki: &german {encoders: {words: words_de, sentences: multilingual_sentences}}
    wikisection_de: *german
    wikisection_de_city: *german
    wikisection_de_disease: *german
    demo_de: *german
    zhwiki: &chinese {encoders: {words: words_zh, sentences: multilingual_sentences}}
    section_zh: *chinese
    web_zh: *chinese
    demo_zh: *chinese
    web_en: &untagged {models: {cue_phrase: {inputs: {tags: null}}}}
    demo_web_en: *untagged
    gum: &discourse {networks: {dev_measure: f1, training: {batch_tokens: 1000}}}
    rst_dt: *discourse
    demo_edu: *discourse

  tables:
    transfer:
      title: Transfer from Wikipedia
      open: true
      models: &everything [texttiling, c99, bayesseg, bayesseg_count, graphseg, chen, textseg, slstm, attention_cnn, tlt, cats, ranking, segbot, xing, cross_segment, bert_bilstm, hierarchical_bert, sector, fast, accurate]
      train: [enwiki]
      test: [wiki50, wiki727k_sample, choi, clinical, manifesto, wikipedia300, fiction, jeong, dialseg711, superdialseg, qmsum]
    in_domain:
      title: In domain, on Wikipedia
      models: *everything
      train: [enwiki]
      measures: [pk, windowdiff, precision, recall, f1]
    in_domain_choi:
      title: In domain, on Choi
      note: The usual split repeats its passages in training and test. The clean one shares none. Choi has no topic labels, so SECTOR cannot train on it.
      models: [texttiling, c99, bayesseg, graphseg, textseg, slstm, attention_cnn, tlt, cats, ranking, segbot, xing, cross_segment, bert_bilstm, hierarchical_bert]
      train: [choi, choi_clean]
    choi_3_11:
      title: Baselines on Choi 3-11
      models: [texttiling, c99, c99_count, bayesseg, bayesseg_count, graphseg, chen]
      train: [enwiki]
      test: [choi_3_11]
    multilingual:
      title: English, German and Chinese
      models: [c99, textseg, xing_basic, xing, fast, accurate]
      train: [enwiki, dewiki, zhwiki]
    zero_shot:
      title: Zero-shot to German and Chinese
      note: Trained on English alone, over a multilingual encoder's token vectors.
      models: [tlt_multilingual, cats_multilingual]
      train: [enwiki]
      test: [enwiki, dewiki, zhwiki]
    labelling:
      title: Topic labelling
      models: [commonest_topic, slstm, slstm_teacher, sector, sector_emd, sector_bloom, sector_headings]
      train: [enwiki]
      measures: [pk, f1, topic_f1, topic_map]
    discourse:
      title: Discourse units
      models: [segbot, eduseg, eduseg_no_attention, eduseg_no_context]
      train: [gum]
      measures: [precision, recall, f1, unit_f1]
    web:
      title: Web pages, and the cue-phrase model's features
      note: Units are paragraphs. English has no part-of-speech group.
      models: [textseg, cue_phrase, cue_phrase_no_cue, cue_phrase_no_lexical, cue_phrase_no_pos, cue_phrase_no_length, cue_phrase_no_position, cue_phrase_no_hyperlink, cue_phrase_no_font]
      train: [web_zh, web_en]
    ablation_attention:
      title: "Badjatiya 2018: attention"
      models: [attention_cnn_plain, attention_cnn]
      train: [enwiki]
      test: [enwiki, clinical, fiction, wikipedia300]
    ablation_coherence:
      title: "Glavas 2020: the coherence loss"
      models: [tlt, cats]
      train: [enwiki]
      test: [enwiki, wiki50]
    ablation_ranking:
      title: "Wang 2017: losses and orderings"
      models: [ranking, ranking_pointwise, ranking_documents, ranking_paragraphs]
      train: [enwiki]
      test: [enwiki, choi]
    ablation_xing:
      title: "Xing 2020: AUX and RSA"
      models: [xing_basic, xing_aux, xing_rsa, xing]
      train: [enwiki]
      test: [enwiki, wiki50]
    context_sweep:
      title: "Lukasik 2020: word pieces of context"
      models: [cross_segment_left, cross_segment_short, cross_segment_medium, cross_segment, cross_segment_long]
      train: [enwiki]
      note: The setting is the number of word pieces read after the gap. As many are read before it, except by the model with no right context.
      sweep: right

linking:
  description: ""
  run: [bible_names, bible_names_nil, nil_el, english_el, sample]
  corpora:
    # Needs registration: set `path` to the folder with kb.json, train.json and dev.json.
    ccks2020: {label: CCKS2020, path: null, sweeps: true, shards: 8}
    bible_names: {label: Bible names, format: bible_names, source: bible_names, stands_in_for: CCKS2020, sweeps: true}
    bible_names_nil:
      label: Bible names, 15% hidden
      format: bible_names
      source: bible_names
      stands_in_for: CCKS2020
      hide: 0.15
      matchers_from: bible_names
      models: [random, most_frequent, deep_match, topic_graph, ours]
    nil_el:
      label: NEL
      format: nil_el
      source: nil_el
      language: en
      models: [random, most_frequent, match, topic, topic_graph, ours_unlabelled, ours, ours_cross]
    english_el:
      label: Five English sets
      format: english_el
      source: english_el
      language: en
      models: [random, first_candidate, topic, ours_unlabelled]
    sample:
      label: Model-written sample
      format: sample
      models: [topic_graph]
      topics: {topics: 8, passes: 30} # it has 54 entities
      matcher: {training: {epochs: 15, batch_tokens: 1024, warmup_steps: 10, evaluations: 3}}
  matcher:
    encoders: {zh: google-bert/bert-base-chinese, en: google-bert/bert-base-uncased}
    layers: null # keep only the encoder's first layers
    max_tokens: 512
    dropout: 0.15
    negatives: 3
    fill_negatives: true # with random entities, where a name has too few other meanings
    freeze_embeddings: false
    dev_mentions: 2000
    training: {epochs: 4, batch_tokens: 4096, learning_rate: 2.0e-5, schedule: linear, warmup_steps: 100, clip: 1}
    recurrent_size: 256
    recurrent_training: {epochs: 10, batch_tokens: 8000, learning_rate: 0.002}
  topics: {keywords: 12, topics: 60, passes: 10, max_entities: 400000}
  graph: {top: 3, alpha: 0.2, nil_below: 0.5}
  sweeps:
    topics: [1, 10, 20, 30, 40, 50, 60, 70, 80]
    keywords: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]
    alphas: [0, 0.1, 0.2, 0.3, 0.4, 0.5]
    long_graphs: 100
  linker: {encoder: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2, max_trees: 600}
  full_depth_mentions: 60 # on which a cut matcher is also timed with all its layers
  scale_entities: 324000 # in the start-up benchmark; 0 skips it

summarization:
  corpora:
    samsum: {format: samsum, source: samsum, label: SAMSum, shards: 8}
    dialogsum: {format: dialogsum, source: dialogsum, label: DialogSum, shards: 8}
    adsc: {format: adsc, source: adsc, label: ADSC}
    stac: {format: stac, source: stac, label: STAC}
    chats: {format: sample, label: Chats (model-written)}
    debates: {format: sample_debates, label: Debates (model-written)}
  train: [samsum]
  test: [samsum, dialogsum, adsc]
  discourse_corpus: stac
  fitting: {training: {epochs: 20, batch_tokens: 5000, learning_rate: 3.0e-5, weight_decay: 0.01, schedule: linear, warmup_steps: 120, clip: 0.1, evaluations: 20, patience: 4, checkpoint_seconds: 300}}
  scored_stages: [parsing, coreference, openie, discourse]
  systems:
    bart: {}
    discourse: {kinds: [discourse]}
    action: {kinds: [action]}
    both: {kinds: &both [discourse, action]}
    topics: {kinds: [discourse, action, topics]}
    sequential: {kinds: *both, fusion: sequential}
    gates_zero: {kinds: *both, gate: 0}
    random: {kinds: *both, random_edges: true}
    no_coreference: {kinds: *both, coreference: false}
  run: [lead3, bart, discourse, action, both, topics, sequential, gates_zero, random, no_coreference, default, published]
  in_domain_only: [sequential, gates_zero, no_coreference]

presets:
  reference:
    description: The committed scores, redrawn.

  demo:
    description: >-
      A first run: tiny models trained for seconds on a hundred Wikipedia articles and on
      model-written samples. It shows that everything works. Its scores mean little.
    speed: {steps: 5, corpus: demo_wiki, linking_corpus: sample}
    encoders:
      words: &tiny_words {dimensions: 32, min_count: 2, epochs: 3}
      words_de: *tiny_words
      words_zh: *tiny_words
      bloom: {bits: 512}
      pieces: {layers: 1}
      sentences: {layers: 1, max_tokens: 24}
      contextual: {layers: 1}
      multilingual_pieces: {max_train_documents: 20}
    segmentation:
      timing: {corpus: demo_wiki, documents: 3}
      networks: {hidden: 16, layers: 1, dropout: 0, max_tokens: 16, max_units: 48, max_dev_documents: 6, training: &seconds {max_steps: 30, batch_tokens: 2000, evaluations: 1, optimizer: adamw, learning_rate: 0.01, warmup_steps: 0, weight_average: 0}}
      models:
        attention_cnn: {filters: 8, context: 3, training: *seconds}
        cats: {inputs: {words: words}, snippet: 8, training: *seconds}
        cue_phrase: {filters: 8, cues: 20, cue_support: 2}
        ranking: {filters: 8}
        segbot: {inputs: {words: words}}
        eduseg: {inputs: {words: words}, training: *seconds}
        cross_segment: {inputs: {bert: pieces}, left: 8, right: 8, gaps: 32, boundary_weight: 8, tune_words: false, training: {max_steps: 20, learning_rate: 3.0e-4, warmup_steps: 0}}
        cross_segment_short: {left: 2, right: 2}
        cross_segment_medium: {left: 4, right: 4}
        cross_segment_long: {left: 12, right: 12}
        bert_bilstm: {inputs: {bert: sentences}, training: *seconds}
        hierarchical_bert: {inputs: {bert: sentences}, hidden: 16, layers: 1, heads: 2, training: *seconds}
        sector: {embedding: 16, training: *seconds}
      run: [transfer, multilingual, zero_shot, labelling, discourse, web, ablation_attention, ablation_ranking, ablation_xing, context_sweep]
      tables:
        transfer: {title: Trained and tested on Wikipedia articles, train: &demo [demo_wiki], test: *demo}
        multilingual: {models: [c99, textseg], train: [demo_wiki, demo_de, demo_zh]}
        zero_shot: {train: *demo, test: [demo_de, demo_zh]}
        labelling: {train: *demo}
        discourse: {train: [demo_edu]}
        web: {train: [demo_web_zh]}
        ablation_attention: {train: *demo, test: *demo}
        ablation_ranking: {train: *demo, test: *demo}
        ablation_xing: {train: *demo, test: *demo}
        context_sweep: {train: *demo}
    linking:
      description: >-
        A first run: tiny models trained for seconds on a model-written Chinese sample of about a
        hundred short texts. It shows that everything works. Its scores mean little.
      run: [sample]
      corpora:
        sample:
          sweeps: true
          models: [random, most_frequent, text_rnn, text_rcnn, deep_match, match, topic, topic_graph, ours_unlabelled, ours]
          matcher: {training: {epochs: 5, batch_tokens: 512, warmup_steps: 5, evaluations: 1}}
      matcher:
        layers: 1
        max_tokens: 48
        fill_negatives: false
        freeze_embeddings: true
        training: {learning_rate: 2.0e-4}
        recurrent_size: 16
        recurrent_training: {epochs: 8, batch_tokens: 1000, learning_rate: 0.01, evaluations: 1}
      sweeps: {long_graphs: 3}
      scale_entities: 0
    summarization:
      description: >-
        A first run: BART and its graph modules, trained for seconds on a few dozen model-written
        chats. It shows that everything works. Its scores mean little.
      train: [chats]
      test: [chats, debates]
      discourse_corpus: chats
      scored_stages: [discourse]
      discourse: {networks: 1, steps: 100, trees: 50}
      run: [lead3, bart, both, topics, sequential, random]
      in_domain_only: [topics, sequential, random]
      model: {graph_width: 32, decoding: {beams: 2, max_tokens: 32}}
      fitting: &moments {dropout: 0, tune_embeddings: false, dev_dialogues: 3, training: {epochs: 1, batch_tokens: 400, learning_rate: 1.0e-4, schedule: linear, warmup_steps: 0, clip: 1, evaluations: 1}}
      frozen: *moments

  cpu:
    description: >-
      Real corpora on a laptop. The models are far smaller than the papers' and train for a minute
      or two each, on word2vec learnt from the corpus and the first layers of MiniLM in place of
      BERT. Compare them with each other; the published figures took far more data and time.
    corpora: &samples
      enwiki: {max_documents: {dev: 300, test: 400}}
      wikipedia300: {max_documents: {test: 40}}
      fiction: {max_documents: {test: 20}}
      jeong: {max_documents: {test: 200}}
      dewiki: {max_documents: {dev: 30, test: 60}}
      dialseg711: {max_documents: {test: 200}}
      superdialseg: {max_documents: {test: 300}}
    encoders:
      words: &small_words {dimensions: 100, max_words: 50000, epochs: 4}
      words_de: &few_words {dimensions: 100, max_words: 50000, epochs: 10}
      words_zh: *few_words
      glove: {dimensions: 100, max_words: 50000, epochs: 4, corpus: enwiki}
      bloom: {max_train_documents: 6000}
      pieces: {layers: 1, max_train_documents: 6000}
      sentences: {layers: 3, max_tokens: 32, max_train_documents: 5000}
      contextual: {model: google-bert/bert-base-multilingual-cased, layers: 6}
      multilingual_pieces: {max_train_documents: 4000}
      multilingual_sentences: {layers: 3, max_tokens: 32, max_train_documents: 200}
    segmentation:
      networks: {hidden: 64, dropout: 0, max_tokens: 24, max_units: 96, max_dev_documents: 200, training: &laptop {max_steps: 1500, epochs: 30, batch_tokens: 4000, evaluations: 4, optimizer: adamw, learning_rate: 0.004, warmup_steps: 30, schedule: linear}}
      models:
        textseg: {training: {max_steps: 3000}}
        attention_cnn: {filters: 32, layers: 2, hidden: 32, context: 5, training: *laptop}
        cats: {inputs: {words: words}, layers: 1, max_tokens: 16, training: {max_steps: 2200, batch_tokens: 3000, learning_rate: 0.001}}
        cue_phrase: {filters: 32, dropout: 0.3, cues: 100}
        ranking: {filters: 32, training: {max_steps: 800}}
        segbot: {inputs: {words: words}, layers: 1, dropout: 0.1}
        eduseg: {hidden: 96, dropout: 0.2, training: {weight_average: 0}}
        xing: {layers: 1}
        cross_segment: {inputs: {bert: pieces}, left: 16, right: 16, gaps: 48, boundary_weight: 5, tune_words: false, training: {max_steps: 800, evaluations: 1, learning_rate: 5.0e-4, warmup_steps: 50}}
        cross_segment_short: {left: 4, right: 4}
        cross_segment_medium: {left: 8, right: 8}
        cross_segment_long: {left: 32, right: 32}
        bert_bilstm: {inputs: {bert: sentences}, dropout: 0.1, training: {<<: *laptop, max_steps: 4000, batch_tokens: 200}}
        hierarchical_bert: {inputs: {bert: sentences}, hidden: 96, layers: 2, heads: 4, training: {<<: *laptop, max_steps: 3000, batch_tokens: 300, learning_rate: 0.001}}
        sector: {embedding: 64, dropout: 0.1, max_units: 256, training: {<<: *laptop, max_steps: 2500}}
      per_corpus:
        choi:
          networks: {max_tokens: 16, training: {max_steps: 700, evaluations: 2}}
          models: {textseg: &memorise {training: {max_steps: 1400}}, xing: *memorise, segbot: {<<: *memorise, tune_words: true}, cross_segment: &brief {training: {max_steps: 400, evaluations: 1}}}
        choi_clean:
          encoders: {words: glove}
          networks: {training: {max_steps: 500, evaluations: 3}}
          models: {cross_segment: *brief}
        dewiki: &short {networks: {training: {max_steps: 500}}}
        zhwiki: *short
        web_zh: &pages {networks: {training: {max_steps: 250, batch_tokens: 2000, evaluations: 5}}}
        web_en: *pages
        gum: {encoders: {words: glove}, networks: {max_dev_documents: 1000, training: {max_steps: 1200, batch_tokens: 600}}}
    linking:
      description: >-
        Open corpora on a laptop; Bible names stands in for CCKS2020, which needs registration. The
        paper's matcher keeps the first 3 of BERT's 12 layers (MiniLM for English) and sees a
        fraction of one epoch, so its scores are a floor for the method.
      corpora:
        nil_el: {matcher: {layers: null, max_tokens: 128, training: {max_steps: 450, learning_rate: 1.0e-4}}}
        sample: {matcher: {max_tokens: 64, training: {epochs: 4}}}
      matcher:
        encoders: {en: cross-encoder/ms-marco-MiniLM-L6-v2}
        layers: 3
        max_tokens: 96
        fill_negatives: false
        freeze_embeddings: true
        dev_mentions: 200
        training: {max_steps: 600, batch_tokens: 1024, learning_rate: 1.5e-4, warmup_steps: 20, evaluations: 1}
        recurrent_size: 64
        recurrent_training: {max_steps: 1200, batch_tokens: 2000, learning_rate: 0.005, schedule: linear, evaluations: 1}
      topics: {passes: 4}
      sweeps: {long_graphs: 50}
    summarization:
      description: >-
        bart-base is fine-tuned for one pass over 4,000 SAMSum dialogues. Each graph system starts
        from it, keeps it frozen, and trains narrow graph modules on 1,200 other dialogues. So random
        graphs, not BART, are the control.
      corpora: {samsum: {shards: 2}, dialogsum: {shards: 1}}
      sample: 200
      whole_test: [bart, both]
      model: {graph_width: 256, graph_dropout: 0.1}
      fitting: {dialogues: 4000, dev_dialogues: 100, dropout: 0, tune_embeddings: false, training: {epochs: 1, batch_tokens: 2400, learning_rate: 7.0e-5, warmup_steps: 25, clip: 1, evaluations: 3}}
      frozen: {dialogues: 1200, skip: 4000, dev_dialogues: 100, dropout: 0, graph_pace: 1, training: {epochs: 1, batch_tokens: 2400, learning_rate: 3.0e-4, weight_decay: 0.01, schedule: linear, warmup_steps: 8, clip: 1, evaluations: 1}}

  gpu:
    description: >-
      The papers' network sizes on one GPU, but on the open corpora alone: English Wikipedia articles
      stand in for Wiki-727K, word2vec learnt from them for the published word vectors, and MiniLM
      for BERT. Batches are larger and epochs fewer than the papers'.
    tracks: [segmentation]
    device: cuda
    threads: 4
    corpora: *samples
    encoders:
      words: {max_words: 50000}
    segmentation:
      run: [transfer, in_domain, labelling, ablation_attention, ablation_coherence, ablation_xing]
      timing: {documents: 10}
      networks: {max_tokens: 64, max_units: 128, max_dev_documents: 200, training: &large {epochs: 4, batch_tokens: 40000, evaluations: 4, optimizer: adamw, learning_rate: 0.003, warmup_steps: 60, schedule: linear, clip: 1}}
      models:
        xing: {training: {epochs: 3}}
        attention_cnn: {training: {<<: *large, epochs: 2, learning_rate: 0.001}}
        cats: {inputs: {words: words}, max_tokens: 50, training: {learning_rate: 3.0e-4}}
        ranking: {training: {epochs: 2}}
        segbot: {inputs: {words: words}}
        cross_segment: {inputs: {bert: pieces}, gaps: 256, boundary_weight: 5, training: &quick {epochs: 2, evaluations: 2, learning_rate: 1.5e-4, warmup_steps: 50}}
        bert_bilstm: {training: {<<: *quick, learning_rate: 3.0e-4}}
        hierarchical_bert: {hidden: 384, layers: 6, training: {<<: *quick, learning_rate: 2.0e-4}}
        sector: {training: {<<: *large, learning_rate: 0.005}}
      tables:
        transfer:
          models: &networks [textseg, slstm, attention_cnn, tlt, cats, ranking, segbot, xing, cross_segment, bert_bilstm, hierarchical_bert, sector]
          test: [wiki50, wiki727k_sample, choi, clinical, wikipedia300]
          open: false
        in_domain: {models: *networks}
        labelling: {models: [commonest_topic, slstm, sector, sector_emd]}
        ablation_attention: {test: [enwiki, clinical, wikipedia300]}

  paper:
    description: The papers' sizes, word vectors and corpora, over three seeds.
    device: cuda
    seeds: [0, 1, 2]
    threads: 4
    encoders:
      words: {source: googlenews}
      words_de: {source: fasttext_de}
      words_zh: {source: fasttext_zh}
      glove: {source: glove840b}
      fasttext: {source: fasttext_en}
      pieces: {model: &bert google-bert/bert-base-uncased}
      large_pieces: {model: google-bert/bert-large-uncased}
      sentences: {model: *bert}
      contextual: {model: google-bert/bert-base-cased}
      multilingual_sentences: {model: google-bert/bert-base-multilingual-cased}
    segmentation:
      run: [transfer, transfer_wikisection, word_level, in_domain, in_domain_choi, choi_3_11, multilingual, zero_shot, labelling, discourse, web,
            ablation_attention, ablation_coherence, ablation_ranking, ablation_xing, context_sweep]
      tables:
        transfer:
          title: Transfer from Wiki-727K
          note: Wiki-727K has no topic labels, so its commonest headings serve as those.
          train: &wiki727k [wiki727k]
          test: &transfer [wiki50, choi, cities, elements, clinical, manifesto, wikipedia300, fiction, jeong, dialseg711, superdialseg, qmsum]
        transfer_wikisection: {title: Transfer from WikiSection, models: *everything, train: [wikisection_en], test: *transfer}
        word_level: {title: Word-level Pk, models: *everything, train: [wiki727k, wikisection_en], test: [cities, elements], measures: [word_pk]}
        in_domain: {title: In domain, train: [wiki727k, wikisection_en, enwiki]}
        in_domain_choi: {title: "In domain, on Choi and RULES", train: [choi, choi_clean, rules]}
        multilingual: {models: [c99, textseg, xing_basic, xing_aux, xing_rsa, xing, fast, accurate], train: [wikisection_en, wikisection_de, section_zh, dewiki, zhwiki]}
        zero_shot: {train: *wiki727k, test: [wiki727k, wikisection_de, dewiki, zhwiki]}
        labelling: {train: [wikisection_en_disease, wikisection_de_disease, wikisection_en_city, wikisection_de_city]}
        discourse: {train: [gum, rst_dt]}
        ablation_attention: {train: *wiki727k, test: [wiki727k, clinical, fiction, wikipedia300]}
        ablation_coherence: {train: *wiki727k, test: [wiki727k, wiki50]}
        ablation_xing: {train: [wikisection_en], test: [wikisection_en, wiki50, cities, elements, clinical]}
        context_sweep: {train: *wiki727k}
    linking:
      description: The paper's sizes, on CCKS2020 and the open corpora, over three seeds.
      run: [ccks2020, bible_names, bible_names_nil, nil_el, english_el, sample]
    summarization:
      description: The paper's sizes and settings, trained on SAMSum and on DialogSum, over three seeds.
      train: [samsum, dialogsum]
      parsing: {models: official}
