# Each stage is one script in stages/, and one section of params.yaml.
# Only the release is pushed: the other outputs hold pixels, face embeddings or reviewers' names.
stages:
  ingest:
    desc: Scan the source and all else that DVC cannot watch
    cmd: python -m mvad_names.warm stages/ingest.py
    always_changed: true
    params: [source, ingest]
    outs:
      - data/ingest/videos.parquet: {push: false}
      - data/ingest/portraits.parquet: {push: false}
      - data/ingest/given_boxes.parquet: {push: false}
      - data/ingest/pins.parquet: {push: false}
      - data/ingest/clips.parquet: {push: false}
      - data/ingest/captions.parquet: {push: false}
      - data/ingest/dialogue.parquet: {push: false}
      - data/ingest/kinds.parquet: {push: false}
      - data/ingest/cast.parquet: {push: false}
      - data/ingest/caption_files.parquet: {push: false}
      - data/ingest/face_decisions.parquet: {push: false}
      - data/ingest/mention_decisions.parquet: {push: false}
      - data/ingest/cast_decisions.parquet: {push: false}
      - data/ingest/skipped.parquet: {push: false}
      - data/ingest/code: {push: false}
      - data/ingest/weights: {push: false}
    metrics:
      - metrics/ingest.json: {cache: false}

  models:
    desc: Obtain the vision weights and record their hashes
    cmd: python -m mvad_names.warm stages/models.py
    deps:
      - stages/models.py
      - data/ingest/code/models.json
      - data/ingest/weights/embed.json
      - data/ingest/weights/actions.json
    params: [embed.weights, actions.encoder]
    outs:
      - data/models: {push: false}
    metrics:
      - metrics/models.json: {cache: false}

  frames:
    desc: Index the frames and pack sampled frames
    cmd: python -m mvad_names.warm stages/frames.py
    deps:
      - stages/frames.py
      - data/ingest/code/frames.json
      - data/ingest/videos.parquet
      - data/models/detector.json  # not read: it makes `models` run first, so missing weights stop the run early
    params: [frames]
    outs:
      - data/frames: {push: false}
    metrics:
      - metrics/frames.json: {cache: false}

  track:
    desc: Find the cuts, detect faces and follow them through each shot
    cmd: python -m mvad_names.warm stages/track.py
    deps:
      - stages/track.py
      - data/ingest/code/track.json
      - data/ingest/videos.parquet
      - data/ingest/given_boxes.parquet
      - data/models/detector.json
      - data/frames/index.parquet
      - data/frames/packets.parquet
    params: [track]
    outs:
      - data/track: {push: false}
    metrics:
      - metrics/track.json: {cache: false}

  embed:
    desc: Describe each trajectory's face, and its whole person
    cmd: python -m mvad_names.warm stages/embed.py
    deps:
      - stages/embed.py
      - data/ingest/code/embed.json
      - data/ingest/videos.parquet
      - data/ingest/portraits.parquet
      - data/models/face.json
      - data/models/person.json  # not read: the code pins these weights
      - data/track/crops.parquet
    params: [embed]
    outs:
      - data/embed: {push: false}
    metrics:
      - metrics/embed.json: {cache: false}

  cluster:
    desc: Group each movie's trajectories by person
    cmd: python -m mvad_names.warm stages/cluster.py
    deps:
      - stages/cluster.py
      - data/ingest/code/cluster.json
      - data/track/trajectories.parquet
      - data/embed/embeddings.parquet
      - data/embed/persons.parquet
      - data/embed/appearance.parquet
    params: [cluster]
    outs:
      - data/cluster: {push: false}
    metrics:
      - metrics/cluster.json: {cache: false}

  mentions:
    desc: Find who each caption mentions, and their verbs
    cmd: python -m mvad_names.warm stages/mentions.py
    deps:
      - stages/mentions.py
      - data/ingest/code/mentions.json
      - data/ingest/dialogue.parquet
      - data/ingest/kinds.parquet
      - data/ingest/captions.parquet
      - data/ingest/clips.parquet
      - data/ingest/cast.parquet
      - data/ingest/portraits.parquet
      - data/ingest/mention_decisions.parquet
      - data/ingest/cast_decisions.parquet
    params: [mentions]
    outs:
      - data/mentions: {push: false}
    metrics:
      - metrics/mentions.json: {cache: false}

  split:
    desc: Split the clips that mention someone into train, val and test
    cmd: python -m mvad_names.warm stages/split.py
    deps:
      - stages/split.py
      - data/ingest/code/split.json
      - data/ingest/clips.parquet
      - data/ingest/pins.parquet
      - data/mentions/mentions.parquet
    params: [split]
    outs:
      - data/split: {push: false}
    metrics:
      - metrics/split.json: {cache: false}

  annotate:
    desc: Score each mention's phrase, name the faces, apply review, and link mentions to tracks
    cmd: python -m mvad_names.warm stages/annotate.py
    deps:
      - stages/annotate.py
      - data/ingest/code/annotate.json
      - data/ingest/videos.parquet
      - data/ingest/clips.parquet
      - data/ingest/portraits.parquet
      - data/ingest/captions.parquet
      - data/ingest/face_decisions.parquet
      - data/track
      - data/embed
      - data/cluster
      - data/mentions/mentions.parquet
      - data/mentions/portraits.parquet
      - data/mentions/characters.parquet
      - data/mentions/speakers.parquet
      - data/split/split.parquet
    params: [annotate]
    outs:
      - data/annotate: {push: false}
    metrics:
      - metrics/annotate.json: {cache: false}

  actions:
    desc: Describe what each body does
    cmd: python -m mvad_names.warm stages/actions.py
    deps:
      - stages/actions.py
      - data/ingest/code/actions.json
      - data/ingest/videos.parquet
      - data/models/actions.json
      - data/frames/index.parquet
      - data/frames/packets.parquet
      - data/track/boxes.parquet
      - data/track/tracks.parquet
    params: [actions]
    outs:
      - data/actions: {push: false}
    metrics:
      - metrics/actions.json: {cache: false}

  train:
    desc: Train the matcher of verbs and tracks, and weigh it against the other cues
    cmd: python -m mvad_names.warm stages/train.py
    deps:
      - stages/train.py
      - data/ingest/code/train.json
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
    params: [train]
    outs:
      - data/train: {push: false}
    plots:
      - metrics/plots/loss.csv: {cache: false, x: step, y: loss, title: The network's training loss}
    metrics:
      - metrics/train.json: {cache: false}

  evaluate:
    desc: Measure how often a hidden name is found
    cmd: python -m mvad_names.warm stages/evaluate.py
    deps:
      - stages/evaluate.py
      - data/ingest/code/evaluate.json
      - data/ingest/videos.parquet
      - data/ingest/clips.parquet
      - data/ingest/portraits.parquet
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
      - data/train
    params: [evaluate.classifier, name.confidence]
    outs:
      - data/evaluate: {push: false}
    plots:
      - metrics/plots/accuracy.csv: {cache: false, template: bar_horizontal, x: accuracy, y: method, title: Hidden names found}
      - metrics/plots/calibration.csv: {cache: false, x: confidence, y: accuracy, title: Accuracy at each confidence}
    metrics:
      - metrics/evaluate.json: {cache: false}

  name:
    desc: Fill in each bare SOMEONE and write the captions back
    cmd: python -m mvad_names.warm stages/name.py
    deps:
      - stages/name.py
      - data/ingest/code/name.json
      - data/ingest/videos.parquet
      - data/ingest/clips.parquet
      - data/ingest/portraits.parquet
      - data/ingest/captions.parquet
      - data/ingest/caption_files.parquet
      - data/track
      - data/embed
      - data/cluster
      - data/mentions/mentions.parquet
      - data/mentions/portraits.parquet
      - data/mentions/characters.parquet
      - data/mentions/speakers.parquet
      - data/mentions/rewrites.parquet
      - data/split/split.parquet
      - data/annotate
      - data/actions
      - data/train
    params: [name]
    outs:
      - data/name: {push: false}
    metrics:
      - metrics/name.json: {cache: false}

  release:
    desc: Pack the dataset, and write the report
    cmd:
      - python -m mvad_names.warm stages/release.py
      - python -m mvad_names.warm stages/report.py
    deps:
      - stages/release.py
      - stages/report.py
      - data/ingest/code
      - data/ingest/videos.parquet
      - data/ingest/clips.parquet
      - data/ingest/kinds.parquet
      - data/ingest/skipped.parquet
      - data/models
      - data/frames
      - data/track
      - data/embed
      - data/cluster
      - data/mentions
      - data/split
      - data/annotate
      - data/actions
      - data/train
      - data/evaluate
      - data/name
      - metrics/annotate.json
    # The manifest records every parameter but the source's path.
    params: [ingest, frames, track, embed, cluster, mentions, split, annotate, actions, train, evaluate, name, release]
    outs:
      - data/release
      - data/report.html: {cache: false}
      - data/summary.txt: {cache: false}
    metrics:
      - metrics/release.json: {cache: false}
      - metrics/report.json: {cache: false}
