# The paper's Table 2 for this project's data: `dvc repro pipelines/paper/dvc.yaml`.
stages:
  table2:
    desc: Measure the paper's method with each loss and face classifier
    wdir: ../..
    cmd: python -m mvad_names.warm stages/paper/table2.py
    deps:
      - stages/paper/table2.py
      - data/ingest/code/paper/table2.json
      - data/ingest/videos.parquet
      - data/ingest/clips.parquet
      - data/ingest/portraits.parquet
      - data/ingest/weights/train.json
      - data/track
      - data/embed
      - data/cluster
      - data/mentions/mentions.parquet
      - data/mentions/portraits.parquet
      - data/mentions/characters.parquet
      - data/mentions/speakers.parquet
      - data/split/split.parquet
      - data/annotate
      - data/actions
    params:
      - train.margin
      - train.triplet_margin
      - train.verbs
      - train.epochs
      - train.max_steps
      - train.warm_up
      - train.batch
      - train.rate
      - train.momentum
      - train.decay
      - train.seed
      - evaluate.seeds
    outs:
      - data/paper/table2: {cache: false}  # or `dvc checkout` would fail in every project that has not run this
    metrics:
      - metrics/paper/table2.json: {cache: false}
