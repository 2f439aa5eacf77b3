# Sources pinned to a commit.

enwiki:
  licence: Wikipedia text, CC BY-SA 3.0, in a GPL-2.0 repository
  credit: Text and headings by English Wikipedia's editors
  digest: e769dbc9094d9575c016e4aca5806a3c9a38484c67004069bf5b3d1886ead77d
  origins:
    - repo: vinhqdang/wikipedia_analysis
      commit: a8a849c8bd5dd6101ebbe8e204e8c7722e99527f
      paths:
        - lang_model/enwiki/text/*
      max_bytes: 32768

wiki50:
  licence: Wikipedia text, CC BY-SA; the copy states no licence of its own
  credit: Koshorek et al. 2018, from Wikipedia's headings
  digest: b6543b374a958b15cec98c899713cb3c668fbef39f15ed0ec7f9fe5d7ce57c3c
  origins:
    - repo: gene-tanaka/podcast-segmentation
      commit: 86ce83424fa8006bb09da9412c14080589f6909c
      paths:
        - wiki_50/*

wiki727k_sample:
  licence: Wikipedia text, CC BY-SA; the copy states no licence of its own
  credit: Koshorek et al. 2018, from Wikipedia's headings
  digest: f576c1bdeec2e6309baad2c16635eac6e7a14c61afe618308d253496d83797e6
  origins:
    - repo: gene-tanaka/podcast-segmentation
      commit: 86ce83424fa8006bb09da9412c14080589f6909c
      paths:
        - train_data/*

choi:
  licence: None stated; the text comes from the Brown corpus
  credit: Choi 2000
  digest: 9d2b1d8fc90d8fca59e2e389172ec42720c6d5749b842ae29cc471600aa04d31
  origins:
    - repo: koomri/text-segmentation
      commit: 874d6ef3ca0e402709b70924608d0894be9a93e1
      paths:
        - data/choi/*.ref

clinical:
  licence: None stated for the text; the repository's program is GPL-2.0-or-later
  credit: Eisenstein and Barzilay 2008, from a medical textbook's sections
  digest: 7e3f89e9b3f687de8468ca0c342dc05d3ecf216bc6325d5630307275b964b391
  origins:
    - repo: jacobeisenstein/bayes-seg
      commit: 490ddec3d859f30459055e0fbf99f750a37880b9
      paths:
        - data/books/clinical/*.ref

manifesto:
  licence: None stated; the Manifesto Project has its own terms
  credit: Glavas, Nanni and Ponzetto 2016, from the Manifesto Project's topic codes
  digest: 535175c2a10a94384158264be5dd893497661ade9ca3277698651617a5f8f270
  origins:
    - repo: koomri/text-segmentation
      commit: 874d6ef3ca0e402709b70924608d0894be9a93e1
      paths:
        - data/manifesto/*

wikipedia300:
  licence: Wikipedia text, CC BY-SA; the copy states no licence of its own
  credit: Badjatiya et al. 2018, from Wikipedia's sections
  digest: 698691f0f487e2d4b5b8c6c55fb1f9463977a6a4e6d5bbacdc65d9c67fe3f5d8
  origins:
    - repo: pinkeshbadjatiya/neuralTextSegmentation
      commit: 23d88191a6abf729e02295b9bf1131d53beba70a
      paths:
        - code/data/wiki/*.ref

fiction:
  licence: None stated; the books come from Project Gutenberg
  credit: Kazantseva and Szpakowicz 2011, from the books' chapters
  digest: d47fdedb3fb12a2541f47d1cf5adb14061fc2ed5191e1629279d9aba73b4d02b
  origins:
    - repo: pinkeshbadjatiya/neuralTextSegmentation
      commit: 23d88191a6abf729e02295b9bf1131d53beba70a
      paths:
        - code/data/fiction/new/*.ref
        - code/data/fiction/new/*.dev

jeong:
  licence: None stated for the texts, which belong to third parties
  credit: Jeong and Titov 2010
  digest: 588746cc98c4832d33c9dacf72aae63f9696ed3deeaffe66d023b78ca00e5789
  origins:
    - repo: minwoo/TopicSeg
      commit: 1c4b4ae4aded72d42502960b33a5e4ff0c392ed8
      paths:
        - data/Biography/*.[0-9]*
        - data/Biography/*.label
        - data/Lecture/*.[0-9]*
        - data/Lecture/*.label
        - data/News/*.[0-9]*
        - data/News/*.label
        - data/Report/*.[0-9]*
        - data/Report/*.label

dewiki:
  licence: CC BY-SA
  credit: German Wikipedia's editors; gathered for Klexikon by Aumiller and Gertz 2022
  digest: 948903f3aed15e654d7eae045ebc903b7c5a11def1877ccb4e401341584e9e27
  origins:
    - repo: dennlinger/klexikon
      commit: c909f38794b244c2d55d5b0037755390c56c9610
      paths:
        - data/splits/validation/wiki/*
        - data/splits/test/wiki/*

zhwiki:
  licence: Wikipedia text, CC BY-SA, in an MIT repository
  credit: Chinese Wikipedia's editors; converted by ReadWiki-ZH
  digest: e4034243bbe4ca75cdcff5d5e8adc7f4a2403bb975869c4c8f5af14abf416ae7
  origins:
    - repo: quqixun/ReadWiki-ZH
      commit: 6145fc6570ebda58af402dacbcc218cf68eae362
      paths:
        - docs/words_md/*.md

web_zh:
  licence: Apache-2.0; some articles are reposts
  credit: The authors of JavaGuide
  digest: 1b54207492b2f246187d8c73925cd4702f66bec27e58daf898815cde86bc34b4
  origins:
    - repo: Snailclimb/JavaGuide
      commit: fd4c37ab8f58a3c5520535d401adaf1adf72ed85
      paths:
        - docs/*.md

web_en:
  licence: MIT or Apache-2.0
  credit: The authors of the Rust blog
  digest: 0fdb41dc0d93ba5bd8f5d7ba8f2d8e407c07180abbf9b69cba68e6528b4dee9c
  origins:
    - repo: rust-lang/blog.rust-lang.org
      commit: 0243724c2e50ad2b7ebd3d9dbc7cd88aed7605a3
      paths:
        - content/*.md

dialseg711:
  licence: None stated
  credit: Xu et al. 2021
  digest: 7cced28e0af3df63e96c931997fa6d4e1d635dc5e3ae7f9c8a286d38a192c5fc
  origins:
    - repo: lxing532/Dialogue-Topic-Segmenter
      commit: 6e93de6dff4c6f6e138002f8ec067ddd3a5a549c
      paths:
        - data/eval/dialseg_711.json

qmsum:
  licence: MIT; the AMI, ICSI and parliamentary transcripts have their own terms
  credit: Zhong et al. 2021
  digest: 7fb8d7a6b9e0c81cc1fcb476d650de08a7ca712b51360d26da3486d4db2b97bb
  origins:
    - repo: Yale-LILY/QMSum
      commit: 83d7768c1f2b4dfeb091385d3dc7e239b8e5bb7e
      paths:
        - data/ALL/train/*.json
        - data/ALL/val/*.json
        - data/ALL/test/*.json

superdialseg:
  licence: None stated for the dialogues, which derive from Doc2Dial and MultiDoc2Dial
  credit: Jiang et al. 2023
  digest: 65a05a6c4b74e66a31dce932b81ea76eee261de0b5235521bc8a929cf56fa4f7
  origins:
    - repo: xauljun/memory-topicSeg-defDTS
      commit: ac52a2add606e535fa178bf60b44551a072928ef
      paths:
        - data/DTS_session_datasets/superseg_test.jsonl
        - data/DTS_session_datasets/superseg_validation.jsonl

gum:
  licence: Annotations CC BY 4.0; texts by genre, some CC BY-NC-SA (see its LICENSE.txt)
  credit: The GUM corpus, annotated by students and staff of Georgetown University
  digest: a79fb2ee2a3870cfd41ea7f66ce2154955daab0c5be3cb9d585021984ce76722
  origins:
    - repo: amir-zeldes/gum
      commit: 72ce5ac14978a324c2fd18d49484e65292cbe316
      paths:
        - dep/GUM_*.conllu
        - coref/ontogum/conllu/GUM_*.conllu
        - rst/dependencies/GUM_*.rsd
        - splits.md
        - LICENSE.txt

bible_names:
  licence: Dictionary CC BY-SA 4.0, United Bible Societies 2023; none stated for the 1919 translation
  credit: Name senses by the United Bible Societies; name marks of the Chinese Union Version
  digest: 548824012fc96425d3eebb871f133bc023d7b7f607abf7bf7c0ce9c53c34d9e2
  origins:
    - repo: BibleAquifer/UBSHebrewDictionary
      commit: b8b73ee742d51671b2b1d5dc926a7c2a1af6c644
      paths:
        - zhs/md/*.content.md
    - repo: mtrucc/usfm-convert-markdown
      commit: 226e9fef40072a797ea1aa1e6c6bdeedc281caf6
      paths:
        - cmn-cu89s_usfm/[0-3][0-9]-*.usfm
        - cmn-cu89s_usfm/40-*.usfm

nil_el:
  licence: None stated; the text comes from Wikipedia
  credit: The authors of the NIL_EL data set
  digest: 0eb5aeccca047225e04d0356451ab6f6579a6ece0dc7a0a1c6268aad7612e358
  origins:
    - repo: solitaryzero/NIL_EL
      commit: f42b573bc4216f7810d8b5d6ee0aaf64c3b55471
      paths:
        - data/processed/kb.jsonl
        - data/processed/train.jsonl
        - data/processed/valid.jsonl
        - data/processed/test.jsonl

english_el:
  licence: None stated for the benchmarks, whose news text is partly LDC's and Reuters'; do not redistribute
  credit: The annotators of KORE50, Reuters-128, ACE2004, AQUAINT and MSNBC; candidates by REL and BLINK, stored by ChatEL's authors
  digest: 7b2f8dd3c06ae5c3b549a8a31d60ced2f9faad8933eb8bdc698d90d262433ab8
  origins:
    - repo: yifding/In_Context_EL
      commit: 9e8d6fe26f08d4f79aa39378fbb3210c44f3f400
      paths:
        - RUN_FILES/4_13_2023/rel_blink/evaluation_new_one_step/KORE50.json
        - RUN_FILES/4_13_2023/rel_blink/evaluation_new_one_step/Reuters-128.json
        - RUN_FILES/4_13_2023/rel_blink/evaluation_new_one_step/ace2004.json
        - RUN_FILES/4_13_2023/rel_blink/evaluation_new_one_step/aquaint.json
        - RUN_FILES/4_13_2023/rel_blink/evaluation_new_one_step/msnbc.json

ccks2019_examples:
  licence: None stated; Baidu's competition terms may apply
  credit: Entities from Baidu Baike. The links are a contestant's model output, not gold labels
  digest: 68f69efee09acf5a623162728ee5d6fc846f8fa202bdbf7e34aabdb4336811d1
  origins:
    - repo: Gio-2020/EntityLinkToolBackend
      commit: 77c71eaf2722587beb437be0efa4af1b3aa687ba
      paths:
        - ccks2019_el/kb_data
    - repo: zhusleep/entity_link_bilstm_crf
      commit: c8fe9f27d5f858732ba31a5cbb216dde40bc033a
      paths:
        - result.json

# The authors' own copy is at https://arxiv.org/src/1911.12237v2/anc/corpus.7z
samsum:
  licence: CC BY-NC-ND 4.0
  credit: Gliwa et al. 2019, Samsung R&D Institute Poland; chats written by linguists
  digest: 8c0fef5b058b95b16968ad388326c834faed176c46ffc3f93c2fe46b984ea78c
  origins:
    - repo: arya232004/Document-Dialogue
      commit: 051bbd2c45c1fc6086d81e6185a28ad520881307
      paths:
        - corpus.7z

samsum_outputs:
  licence: MIT for Structure-Aware-BART and Multi-View-Seq2Seq; none stated for the other two
  credit: Model outputs released with Structure-Aware BART, Multi-View Seq2Seq, coref_dial_summ and PLM_annotator
  digest: 1a661455e4bb287844586185fbb55f3d9d751b73ae8299d618a64da56b95f1b4
  origins:
    - repo: GT-SALT/Structure-Aware-BART
      commit: a227de631c7217f0351adac667142fea3c9d5800
      paths:
        - src/baseline/test_generations.txt
        - src/composit/test_generations.txt
        - src/composit/test_results.txt
    - repo: GT-SALT/Multi-View-Seq2Seq
      commit: fe4d4d4c8dd25b5784d2bfea8fabbf494fb453f2
      paths:
        - data/test_best_multi_attn.hypo
    - repo: seq-to-mind/coref_dial_summ
      commit: 7fe98533360fc562ed62beb77aad0d5b85d981bd
      paths:
        - model_outputs/SAMSum_CorefAware_outputs.txt
    - repo: xcfcode/PLM_annotator
      commit: 2018eb887b2b2badd138ecfc33831582f29cd37b
      paths:
        - bart/summaries/samsum.txt

dialogsum:
  licence: CC BY-NC-SA 4.0
  credit: Chen et al. 2021 and their annotators
  digest: a6eef6ef5c99b648a2f59c5dcdc70919aa2ba42cb6b4328fc49550f6d17e5af6
  origins:
    - repo: cylnlp/dialogsum
      commit: 9a79c6b7a768020c97b44e955312dd68172c34f4
      paths:
        - DialogSum_Data.zip
    - repo: cylnlp/dialogsum
      commit: 848cc8c05e0a04def79326539de827f1b28786a0
      paths:
        - DialogSum_Data/dialogsum.dev.jsonl
        - DialogSum_Data/dialogsum.test.jsonl
        - Baseline/test_output.txt

adsc:
  licence: None stated
  credit: Misra et al. 2015; forum debates, summarised by trained crowd workers
  digest: a38768d0bf7c928f50a9ba01b843f2bd21c7cf4b5b8cd626629b7f9c0267fc4d
  origins:
    - repo: amitamisra/Summary_Dialogs
      commit: b1edf415e9cbc737c337e3d6c7c109625a064091
      paths:
        - Summary/src/data_pkg/CSV/gay-rights-debates/MTdata/MTPhase1/LabelUpdated/AllDialogs_phase1_Formatted.json

stac:
  licence: CC BY-NC-SA 4.0, according to DISRPT 2023; the copy states no licence of its own
  credit: Asher et al. 2016; labelled by hired annotators and revised by experts
  digest: 558a9612ff18e9250bf50e40294911ce920555d22606104224997543ef35f549
  origins:
    - repo: chuyuanli/Seq2Seq-DDP
      commit: 92785a95d3b2b42575cd097c55527329bee920ab
      paths:
        - data/stac/train.json
        - data/stac/dev.json
        - data/stac/test.json

benchie:
  licence: CC BY 4.0
  credit: Gashteovski et al. 2022 and their two annotators
  digest: 43a200df8f8481dfeb53f04a9afef22d3376c1e0d6d59bf21808c1e66fbadff7
  origins:
    - repo: gkiril/benchie
      commit: d9cdb93247a68d9d9c280e926fcc1ad969155257
      paths:
        - data/gold/2_annotators/benchie_gold_annotations_en.txt
        - data/sentences/sample300_en.txt
        - data/oie_systems_explicit_extractions/clausie_explicit.txt
        - data/oie_systems_explicit_extractions/stanford_explicit.txt
        - data/oie_systems_explicit_extractions/openie6_explicit.txt
        - data/oie_systems_explicit_extractions/minie_explicit.txt
        - data/oie_systems_explicit_extractions/naive_oie_explicit.txt

ud_ewt:
  licence: Annotations CC BY-SA 4.0
  credit: The maintainers of UD English-EWT, on text of the English Web Treebank
  digest: bfa8d9c10269b7297f14cee8f05b7d782dc3b0b41ee5b13379ab0b7c78cb9b26
  origins:
    - repo: UniversalDependencies/UD_English-EWT
      commit: 15d613d8447b3478787d4c278730a1e48a945efb
      paths:
        - en_ewt-ud-dev.conllu
        - en_ewt-ud-test.conllu
        - LICENSE.txt

# Sources with an address only. Their digest is recorded when they are first fetched.

wiki727k:
  licence: Wikipedia text, CC BY-SA
  credit: Koshorek et al. 2018, from Wikipedia's headings
  url: https://www.dropbox.com/sh/k3jh0fjbyr0gw0a/AACKW_gsxUf282QqrfH3yD10a/wiki_727K.tar.bz2?dl=1

wikisection:
  licence: CC BY-SA 3.0
  credit: Arnold et al. 2019
  url: https://github.com/sebastianarnold/WikiSection/raw/master/wikisection_dataset_json.tar.gz
  unpack: true

cities:
  licence: Wikipedia text, CC BY-SA
  credit: Chen et al. 2009
  url: http://groups.csail.mit.edu/rbg/code/mallows/data/wikicities-english.tar.gz
  unpack: true

elements:
  licence: Wikipedia text, CC BY-SA
  credit: Chen et al. 2009
  url: http://groups.csail.mit.edu/rbg/code/mallows/data/wikielements.tar.gz
  unpack: true

googlenews:
  licence: None stated
  credit: word2vec vectors of Mikolov et al. 2013, as served by gensim-data
  url: https://github.com/RaRe-Technologies/gensim-data/releases/download/word2vec-google-news-300/word2vec-google-news-300.gz

glove840b:
  licence: PDDL 1.0
  credit: GloVe vectors of Pennington et al. 2014
  url: https://nlp.stanford.edu/data/glove.840B.300d.zip

fasttext_en:
  licence: CC BY-SA 3.0
  credit: Aligned fastText vectors of Bojanowski et al. 2017 and Joulin et al. 2018
  url: https://dl.fbaipublicfiles.com/fasttext/vectors-aligned/wiki.en.align.vec

fasttext_de:
  licence: CC BY-SA 3.0
  credit: Aligned fastText vectors of Bojanowski et al. 2017 and Joulin et al. 2018
  url: https://dl.fbaipublicfiles.com/fasttext/vectors-aligned/wiki.de.align.vec

fasttext_zh:
  licence: CC BY-SA 3.0
  credit: Aligned fastText vectors of Bojanowski et al. 2017 and Joulin et al. 2018
  url: https://dl.fbaipublicfiles.com/fasttext/vectors-aligned/wiki.zh.align.vec
