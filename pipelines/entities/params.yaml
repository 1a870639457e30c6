size: demo  # which of the two blocks at the end applies: demo (minutes on a CPU) or paper (for a GPU)
seed: 0

# Paths are absolute or relative to the project's root. All of it is only ever read.
dataset:
  annotations: auto  # a list of ActivityNet Entities JSON files; auto is the demo's data on the demo, else none
  splits: null  # split_ids_anet_entities.json
  videos: null  # a folder, searched at any depth; null is the project's source
  features: []  # folders of precomputed <video>.npy, such as ResNet-200's and I3D's; none computes our own
  pretraining: []  # further caption sets, each {captions: FILE, videos: FOLDER}

queries:
  abstract: [camera]  # classes that are never boxed in a generated sentence

describe:
  model: HuggingFaceTB/SmolVLM2-500M-Video-Instruct  # on the Hugging Face Hub, or a folder; umpm learns from your captions
  people: 2  # at most so many of a clip's people get a sentence
  frames: 1  # that the model sees of each
  min_chance: 0.4  # a sentence ends before the first phrase with a less likely word; lower says more, and errs more
  min_captions: 20  # distinct ones, for umpm; from fewer, it can only repeat them, so no clip is described
  min_score: 0.3  # an object that the grounder is less sure of gets no box in a described clip

demo:
  concepts: {units: 64, top: 6, steps: 300, batch_size: 32, learning_rate: 0.003}
  umpm: {width: 64, heads: 4, cross_layers: 2, segments: 8, words: 24}
  pretrain: {steps: 1000, batch_size: 32, learning_rate: 0.002}
  finetune: {steps: 300, batch_size: 32, learning_rate: 0.001}
  grounder:
    checkpoint: null
    small: {width: 64, layers: 1, queries: 12}
    image_size: 180
    seeds: 3
    epochs: 6
    batch_size: 8
    learning_rate: 0.002

paper:
  concepts:
    units: 512  # of the LSTM
    top: 15  # concepts given to the captioner; 0 leaves them out
    steps: 50000
    batch_size: 128
    learning_rate: 0.001
  umpm:
    width: 512
    heads: 8
    cross_layers: 4
    segments: 70  # of 64 frames; a longer event is sampled evenly
    words: 30
  pretrain: {steps: 200000, batch_size: 128, learning_rate: 0.0001}  # 0 steps leaves pre-training out
  finetune: {steps: 30000, batch_size: 64, learning_rate: 0.00005}
  grounder:
    checkpoint: null  # an official MDETR file, as pretrained_EB5_checkpoint.pth; null starts from DETR and RoBERTa
    small: null  # or {width, layers, queries}: a small transformer on frozen encoders
    image_size: 800  # pixels of the shorter side
    seeds: 7  # models to fine-tune and fuse; 0 fine-tunes none
    epochs: 5
    batch_size: 2
    learning_rate: 0.00005  # the image encoder learns at a tenth of it, the text encoder at half
