# Captions that name people and box their objects: `dvc repro pipelines/entities/dvc.yaml`.
# Each stage is one script in stages/entities/. Only movies, generate, narrate and describe need the main pipeline.
# movies comes early, so that it says before any long stage if no clip will be described.
# No output is in DVC's cache, or `dvc checkout` would fail in every project that has not run this pipeline.
# `dvc repro` brings them back: every model that was trained is kept in data/trained/.
# No path is a declared parameter, which would put it into dvc.lock: stages depend on what ingest found there.
# Every stage writes its counts to metrics/entities/; only results are declared, to keep `dvc metrics show` short.
stages:
  ingest:
    desc: Read the annotations, and watch all that DVC cannot
    wdir: ../..
    cmd: python -m mvad_names.warm stages/entities/ingest.py
    always_changed: true
    outs:
      - data/entities/ingest: {cache: false}

  movies:
    desc: Turn the project's clips into events
    wdir: ../..
    cmd: python -m mvad_names.warm stages/entities/movies.py
    deps:
      - stages/entities/movies.py
      - data/entities/ingest/code/entities/movies.json
      - data/ingest/videos.parquet
      - data/ingest/clips.parquet
      - data/mentions/captions.parquet
      - data/entities/ingest/describer.json
    params:
      - pipelines/entities/params.yaml:
          - size
          - describe.min_captions
          - ${size}.umpm.segments
    outs:
      - data/entities/movies: {cache: false}

  features:
    desc: Describe each event's segments of 64 frames
    wdir: ../..
    cmd: python -m mvad_names.warm stages/entities/features.py
    deps:
      - stages/entities/features.py
      - data/entities/ingest/code/entities/features.json
      - data/entities/ingest/events.parquet
      - data/entities/ingest/annotations.parquet
      - data/entities/ingest/videos.parquet
      - data/entities/ingest/given_features.parquet
    params:
      - pipelines/entities/params.yaml:
          - size
          - ${size}.umpm.segments
    outs:
      - data/entities/features: {cache: false}

  frames:
    desc: Cut the still frames that objects are boxed on
    wdir: ../..
    cmd: python -m mvad_names.warm stages/entities/frames.py
    deps:
      - stages/entities/frames.py
      - data/entities/ingest/code/entities/frames.json
      - data/entities/ingest/events.parquet
      - data/entities/ingest/annotations.parquet
      - data/entities/ingest/videos.parquet
    outs:
      - data/entities/frames: {cache: false}

  concepts:
    desc: Train the concept predictor and give every event its top concepts
    wdir: ../..
    cmd: python -m mvad_names.warm stages/entities/concepts.py
    deps:
      - stages/entities/concepts.py
      - data/entities/ingest/code/entities/concepts.json
      - data/entities/ingest/events.parquet
      - data/entities/ingest/annotations.parquet
      - data/entities/features/features.npz
    params:
      - pipelines/entities/params.yaml:
          - size
          - seed
          - ${size}.concepts
    outs:
      - data/entities/concepts: {cache: false}

  pretrain:
    desc: Pre-train UMPM by masked language modelling
    wdir: ../..
    cmd: python -m mvad_names.warm stages/entities/pretrain.py
    deps:
      - stages/entities/pretrain.py
      - data/entities/ingest/code/entities/pretrain.json
      - data/entities/ingest/events.parquet
      - data/entities/ingest/annotations.parquet
      - data/entities/features/features.npz
      - data/entities/concepts/concepts.parquet
    params:
      - pipelines/entities/params.yaml:
          - size
          - seed
          - ${size}.umpm
          - ${size}.pretrain
    outs:
      - data/entities/pretrain: {cache: false}

  finetune:
    desc: Fine-tune UMPM under the causal mask
    wdir: ../..
    cmd: python -m mvad_names.warm stages/entities/finetune.py
    deps:
      - stages/entities/finetune.py
      - data/entities/ingest/code/entities/finetune.json
      - data/entities/ingest/events.parquet
      - data/entities/ingest/annotations.parquet
      - data/entities/features/features.npz
      - data/entities/concepts/concepts.parquet
      - data/entities/pretrain
    params:
      - pipelines/entities/params.yaml:
          - size
          - seed
          - ${size}.finetune
    outs:
      - data/entities/finetune: {cache: false}

  caption:
    desc: Caption the held-out events, and score BLEU and CIDEr
    wdir: ../..
    cmd: python -m mvad_names.warm stages/entities/caption.py
    deps:
      - stages/entities/caption.py
      - data/entities/ingest/code/entities/caption.json
      - data/entities/ingest/events.parquet
      - data/entities/ingest/annotations.parquet
      - data/entities/features/features.npz
      - data/entities/concepts/concepts.parquet
      - data/entities/finetune
    outs:
      - data/entities/caption: {cache: false}
    metrics:
      - metrics/entities/caption.json: {cache: false}

  mdetr:
    desc: Fine-tune MDETR once for each seed
    wdir: ../..
    cmd: python -m mvad_names.warm stages/entities/mdetr.py
    deps:
      - stages/entities/mdetr.py
      - data/entities/ingest/code/entities/mdetr.json
      - data/entities/ingest/events.parquet
      - data/entities/ingest/annotations.parquet
      - data/entities/ingest/videos.parquet
      - data/entities/ingest/checkpoint.json
      - data/entities/frames/frames.zip
    params:
      - pipelines/entities/params.yaml:
          - size
          - seed
          - ${size}.grounder.small
          - ${size}.grounder.image_size
          - ${size}.grounder.seeds
          - ${size}.grounder.epochs
          - ${size}.grounder.batch_size
          - ${size}.grounder.learning_rate
    outs:
      - data/entities/mdetr: {cache: false}

  ground:
    desc: Box the object words with every grounder
    wdir: ../..
    cmd: python -m mvad_names.warm stages/entities/ground.py
    deps:
      - stages/entities/ground.py
      - data/entities/ingest/code/entities/ground.json
      - data/entities/ingest/events.parquet
      - data/entities/ingest/annotations.parquet
      - data/entities/ingest/classes.parquet
      - data/entities/ingest/checkpoint.json
      - data/entities/frames/frames.zip
      - data/entities/caption
      - data/entities/mdetr
    params:
      - pipelines/entities/params.yaml:
          - size
          - seed
          - queries
          - ${size}.grounder.small
          - ${size}.grounder.image_size
    outs:
      - data/entities/ground: {cache: false}

  evaluate:
    desc: Vote, score both sub-tasks and pack the submission
    wdir: ../..
    cmd: python -m mvad_names.warm stages/entities/evaluate.py
    deps:
      - stages/entities/evaluate.py
      - data/entities/ingest/code/entities/evaluate.json
      - data/entities/ingest/events.parquet
      - data/entities/ingest/annotations.parquet
      - data/entities/ingest/videos.parquet
      - data/entities/ingest/given_features.parquet
      - data/entities/ingest/checkpoint.json
      - data/entities/mdetr
      - data/entities/ground/candidates.parquet
    outs:
      - data/entities/evaluate: {cache: false}
    metrics:
      - metrics/entities/evaluate.json: {cache: false}

  generate:
    desc: Describe the uncaptioned clips with a pretrained video and language model
    wdir: ../..
    cmd: python -m mvad_names.warm stages/entities/generate.py
    deps:
      - stages/entities/generate.py
      - data/entities/ingest/code/entities/generate.json
      - data/entities/ingest/describer.json
      - data/entities/movies/events.parquet
      - data/entities/movies/annotations.parquet
      - data/ingest/videos.parquet
      - data/track/boxes.parquet
      - data/cluster/clusters.parquet
    params:
      - pipelines/entities/params.yaml:
          - describe.people
          - describe.frames
          - describe.min_chance
    outs:
      - data/entities/generate: {cache: false}

  narrate:
    desc: Or describe them with a UMPM that is trained on the project's SOMEONE captions
    wdir: ../..
    cmd: python -m mvad_names.warm stages/entities/narrate.py
    deps:
      - stages/entities/narrate.py
      - data/entities/ingest/code/entities/narrate.json
      - data/entities/movies
    params:
      - pipelines/entities/params.yaml:
          - size
          - seed
          - ${size}.concepts
          - ${size}.umpm
          - ${size}.pretrain
          - ${size}.finetune
    outs:
      - data/entities/narrate: {cache: false}

  describe:
    desc: Name the people and box the objects of those descriptions
    wdir: ../..
    cmd: python -m mvad_names.warm stages/entities/describe.py
    deps:
      - stages/entities/describe.py
      - data/entities/ingest/code/entities/describe.json
      - data/entities/ingest/classes.parquet
      - data/entities/ingest/checkpoint.json
      - data/entities/mdetr
      - data/entities/movies
      - data/entities/ingest/describer.json
      - data/entities/generate
      - data/entities/narrate
      - data/ingest/videos.parquet
      - data/ingest/clips.parquet
      - data/ingest/portraits.parquet
      - data/ingest/weights/train.json
      - data/mentions
      - data/split
      - data/track
      - data/embed
      - data/cluster
      - data/annotate
      - data/actions/features.parquet
      - data/train
    params:
      - pipelines/entities/params.yaml:
          - size
          - queries
          - describe.min_score
          - ${size}.grounder.small
          - ${size}.grounder.image_size
      - params.yaml: [name.confidence, train.verbs]
    outs:
      - data/entities/describe: {cache: false}
    metrics:
      - metrics/entities/describe.json: {cache: false}
