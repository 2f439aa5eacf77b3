# Segmentation figures that others have published, in percent.

corpora:  # their names in footnotes
  wiki727k: Wiki-727K
  wikipedia: Wikipedia articles
  wikipedia300: Wikipedia-300
  wiki50: Wiki-50
  choi: Choi
  choi_3_11: Choi 3-11
  cities: Cities
  elements: Elements
  clinical: Clinical
  fiction: Fiction
  manifesto: Manifesto
  rules: RULES
  rst_dt: RST-DT
  section_zh: SECTION-ZH
  wikisection_en: English WikiSection
  wikisection_de: German WikiSection
  wikisection_en_city: WikiSection en_city
  wikisection_en_disease: WikiSection en_disease
  wikisection_de_city: WikiSection de_city
  wikisection_de_disease: WikiSection de_disease

# A corpus that no paper used is shown beside the figures for one of these, under that one's name.
counterparts:
  enwiki: [wiki727k, wikisection_en]
  wiki727k_sample: [wiki727k]
  dewiki: [wikisection_de]
  zhwiki: [section_zh]
  gum: [rst_dt]

# Scores are keyed by measure, model and test corpus. `train` is the corpus that the models
# learnt from, `in_domain` if it is each test corpus's own training split, and absent if there is
# none. Where two reports fit a cell equally well, the earlier one is shown.
reports:
  - source: Koshorek et al. 2018
    train: wiki727k
    scores:
      pk:
        textseg: {wiki727k: 22.13, wiki50: 18.24, choi: 26.26, cities: 19.68, elements: 41.63}
      word_pk:
        textseg: {cities: 18.14, elements: 33.82}
  - source: Koshorek et al. 2018
    scores:
      pk:
        random: {wiki727k: 53.09, wiki50: 52.65, choi: 49.43, cities: 47.14, elements: 50.08}
        graphseg: {wiki50: 63.56, cities: 39.95, elements: 49.12}
      word_pk:
        random: {cities: 44.14, elements: 42.80}
        chen: {cities: 22.1, elements: 20.1}

  - source: Glavas and Somasundaran 2020, pre-publication draft
    train: wiki727k
    remark: one Pk window for the whole corpus
    scores:
      pk:
        tlt: {wiki727k: 19.41, wiki50: 17.47, choi: 23.26, cities: 19.21, elements: 20.33}
        cats: {wiki727k: 15.95, wiki50: 16.53, choi: 18.50, cities: 16.85, elements: 18.41}

  - source: Choi 2000
    scores:
      pk:
        c99: {choi_3_11: 13}
        c99_count: {choi_3_11: 12}
        texttiling: {choi_3_11: 46}

  - source: Eisenstein and Barzilay 2008
    remark: whether the segment count was given is unconfirmed
    scores:
      pk:
        bayesseg_count: {clinical: 33.9}
      windowdiff:
        bayesseg_count: {clinical: 35.3}

  - source: Glavas et al. 2016
    scores:
      pk:
        graphseg: {choi_3_11: 7.2, manifesto: 28.09}
        random: {manifesto: 40.60}
      windowdiff:
        graphseg: {manifesto: 34.04}
        random: {manifesto: 49.17}

  - source: Xing et al. 2020
    train: in_domain
    scores:
      pk:
        textseg: {choi: 1.0, rules: 7.7, wikisection_en: 12.6}
        xing_basic:
          {choi: 0.81, rules: 7.0, wikisection_en: 11.3, wikisection_de: 18.2, section_zh: 20.5}
        xing_aux: {choi: 0.64, rules: 6.1, wikisection_en: 10.4}
        xing_rsa: {choi: 0.72, rules: 6.3, wikisection_en: 10.0, section_zh: 19.8}
        xing: {choi: 0.54, rules: 5.8, wikisection_en: 9.7, wikisection_de: 15.9, section_zh: 20.0}
  - source: Xing et al. 2020
    train: wikisection_en
    scores:
      pk:
        textseg: {wiki50: 28.5, cities: 19.8, elements: 43.9, clinical: 36.6}
        xing_basic: {wiki50: 28.7, cities: 17.9, elements: 43.5, clinical: 33.8}
        xing_aux: {wiki50: 27.9, cities: 17.0, elements: 41.8, clinical: 31.5}
        xing_rsa: {wiki50: 27.8, cities: 16.8, elements: 42.7, clinical: 31.9}
        xing: {wiki50: 26.8, cities: 16.1, elements: 39.4, clinical: 30.5}
  - source: Xing et al. 2020
    scores:
      pk:
        random: {rules: 50.6, wikisection_en: 51.3, clinical: 44.1}
        graphseg: {choi: 6.6, rules: 39.3, wikisection_en: 44.9, clinical: 64.6}
        bayesseg:
          choi: 20.8
          rules: 41.5
          wikisection_en: 39.5
          wiki50: 49.2
          cities: 36.2
          elements: 35.6
          clinical: 57.2

  - source: Badjatiya et al. 2018
    train: wikipedia
    remark: its Pk and WindowDiff cannot both follow the standard definitions
    scores:
      pk:
        attention_cnn: {clinical: 31.8, fiction: 37.8, wikipedia300: 34.4}
        attention_cnn_plain: {clinical: 31.6, fiction: 32.4, wikipedia300: 32.8}
      windowdiff:
        attention_cnn: {clinical: 29.4, fiction: 30.8, wikipedia300: 31.5}
        attention_cnn_plain: {clinical: 33.4, fiction: 33.1, wikipedia300: 37.8}
  - source: Badjatiya et al. 2018
    scores:
      pk:
        random: {fiction: 47.5, wikipedia300: 48.0}
      windowdiff:
        random: {clinical: 45.9, fiction: 51.0, wikipedia300: 48.6}
  - source: Badjatiya et al. 2018
    remark: whether the segment count was given is unconfirmed
    scores:
      pk:
        bayesseg_count: {fiction: 27.8, wikipedia300: 35.9}
      windowdiff:
        bayesseg_count: {fiction: 33.7, wikipedia300: 39.0}

  - source: Arnold et al. 2019
    train: in_domain
    remark: one Pk window for the whole corpus
    scores:
      pk:
        textseg:
          wikisection_en_disease: 24.3
          wikisection_de_disease: 35.7
          wikisection_en_city: 19.3
          wikisection_de_city: 27.5
        sector:
          wikisection_en_disease: 26.3
          wikisection_de_disease: 27.5
          wikisection_en_city: 15.5
          wikisection_de_city: 16.2
        sector_bloom:
          wikisection_en_disease: 26.8
          wikisection_de_disease: 31.7
          wikisection_en_city: 14.4
          wikisection_de_city: 16.8
        sector_headings: {wikisection_en_disease: 30.7, wikisection_en_city: 17.9}
      topic_f1:
        sector:
          wikisection_en_disease: 55.8
          wikisection_de_disease: 48.9
          wikisection_en_city: 71.6
          wikisection_de_city: 71.0
        sector_bloom:
          wikisection_en_disease: 56.6
          wikisection_de_disease: 47.8
          wikisection_en_city: 71.6
          wikisection_de_city: 70.8
      topic_map:
        sector:
          wikisection_en_disease: 69.4
          wikisection_de_disease: 65.1
          wikisection_en_city: 81.0
          wikisection_de_city: 81.1
        sector_bloom:
          wikisection_en_disease: 70.1
          wikisection_de_disease: 63.7
          wikisection_en_city: 80.9
          wikisection_de_city: 80.1
        sector_headings: {wikisection_en_disease: 57.3, wikisection_en_city: 71.1}
  - source: Arnold et al. 2019
    train: wikipedia
    remark: one Pk window for the whole corpus
    scores:
      pk:
        sector: {wiki50: 28.6, cities: 33.4, elements: 42.8, clinical: 36.9}
  - source: Arnold et al. 2019
    remark: one Pk window for the whole corpus
    scores:
      pk:
        c99:
          wikisection_en_disease: 37.4
          wikisection_de_disease: 42.7
          wikisection_en_city: 36.8
          wikisection_de_city: 38.3

  - source: Barrow et al. 2020, as quoted by Lo et al. 2021
    train: in_domain
    scores:
      pk:
        slstm:
          wikisection_en_disease: 20.0
          wikisection_de_disease: 18.8
          wikisection_en_city: 9.1
          wikisection_de_city: 9.5

  - source: Lukasik et al. 2020, as quoted in the CrossFormer paper
    train: wiki727k
    remark: cross-segment is BERT-Large with 128 word pieces a side
    scores:
      precision:
        cross_segment: {wiki727k: 69.1}
        bert_bilstm: {wiki727k: 67.3}
        hierarchical_bert: {wiki727k: 69.8}
      recall:
        cross_segment: {wiki727k: 63.2}
        bert_bilstm: {wiki727k: 53.9}
        hierarchical_bert: {wiki727k: 63.5}
      f1:
        cross_segment: {wiki727k: 66.0}
        bert_bilstm: {wiki727k: 59.9}
        hierarchical_bert: {wiki727k: 66.5}
  - source: Lukasik et al. 2020, from a third party's notes
    train: in_domain
    scores:
      pk:
        cross_segment: {choi: 0.07}
      f1:
        cross_segment: {choi: 99.9}
        textseg: {wiki727k: 57.7}

  - source: Li et al. 2018, from a third party's notes
    train: in_domain
    remark: the 700-document Choi corpus; 0.11 under the paper's other protocol
    scores:
      pk:
        segbot: {choi: 0.33}
  - source: Li et al. 2018, from a third party's notes
    train: in_domain
    scores:
      f1:
        segbot: {rst_dt: 92.2}

  - source: Wang et al. 2018, as quoted by Ferracane et al. 2019
    train: in_domain
    scores:
      f1:
        eduseg: {rst_dt: 94.3}

timings:  # seconds per document
  source: Koshorek et al. 2018, on a laptop CPU
  seconds:
    textseg: {wiki50: 1.6}
    graphseg: {wiki50: 23.6}

statistics:  # a length or a count is its mean, then its standard deviation if that was given
  source: a Chinese survey of topic segmentation models, which quotes the papers
  corpora:
    wiki727k: {documents: 727746, segment_length: [13.6, 20.3], segments: [3.48, 2.23]}
    choi: {documents: 920, segment_length: [7.4, 2.96], segments: [9.98, 0.12]}
    manifesto:
      documents: 5
      segment_length: [8.99, 10.8]
      segments: [127, 42.9]
      remark: These figures do not match the six files of Koshorek's copy, which is used here.
    cities: {documents: 100, segment_length: [5.15, 4.57], segments: [12.2, 2.79]}
    elements: {documents: 118, segment_length: [3.33, 3.05], segments: [6.82, 2.57]}
    rst_dt: {documents: 385}
    clinical:
      documents: 227
      units: 31868
      segment_length: [35.72]
      segments: [5.0]
      remark: The published 5.0 segments is what counting separator lines gives.
    fiction:
      documents: 85
      units: 27551
      segment_length: [24.15]
      remark: The published count of sentences fits paragraphs.
    wikipedia300: {documents: 300, units: 58071, segment_length: [25.9]}
    jeong: {documents: 864}
    rules: {documents: 4461, segment_length: [7.4], segments: [16.6]}
    wikisection_en: {documents: 21376, segment_length: [7.2], segments: [7.9]}
    wikisection_de: {documents: 12993, segment_length: [6.3], segments: [7.0]}
    section_zh: {documents: 10000, segment_length: [5.1], segments: [6.4]}
