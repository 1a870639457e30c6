# A film, a movie folder, or a folder of those, inside or outside the project. It is only ever read.
source: data/demo/movies

ingest:
  pad: 0.0  # seconds added before and after each cue of a whole film
  offset: 0.0  # seconds added to each cue's times; negative if the captions come late

frames:
  seconds: 2.0  # at most one frame is sampled in each stretch of this length; 0 samples all
  keyframes_only: true  # false samples at an even pace, but decodes every video one more time
  size: 480  # pixels on a sample's longer side, at most

track:
  min_face: 0.07  # the smallest face sought, as a share of the picture's shorter side; never under 20 pixels
  min_score: 0.98  # a trajectory is kept if MTCNN is this sure of it in several frames
  min_frames: 3  # shorter trajectories are dropped; under 16 frames a face must be clear, and has no track
  detect_every: 12  # frames between two searches of the whole picture
  follow: onet  # onet: MTCNN's last network, and MIL where that loses the face; mil: MIL alone, as in the paper
  follow_every: 3  # frames between two looks at a known face; the boxes between are interpolated
  max_pixel_change: 35  # MIL stops when the face's pixels change by more, on average, out of 255
  max_hidden: 6.0  # seconds for which MIL may carry a face that MTCNN cannot see
  crops: 4  # how many of a trajectory's best crops are stored; a long one also keeps one every few seconds

embed:
  weights: vggface2  # vggface2, casia-webface, stand-in (drawn faces only), or the path of a state dict or an ONNX file
  crops: 3  # of a trajectory's best crops, how many are averaged
  person_crops: 1  # on how many of them the whole person is described, and again every few seconds
  person_size: 224  # pixels; 160 takes half the time, and tells less well whom a sentence means

cluster:
  distance: auto  # the cosine distance at which merging stops; higher gives fewer, less pure clusters

mentions:
  discover: true  # also find names that no cast lists; false takes only the cast and tags

split:
  by: clip  # `clip` splits within each movie, as the paper does; `movie` holds out whole movies
  val: 0.1  # share of each movie's and each character's clips; train takes the rest
  test: 0.1
  seed: 0  # picks among equally good splits

annotate:
  confidence: 0.7  # an automatic label needs this chance of being right; below it the face is unknown
  reviewers: 1  # how many people must give a label for it to count; the paper has 2

actions:
  encoder: flow  # flow (optical flow), dinov2 (adds appearance, and is slower), or the path of C3D's Sports-1M state dict, as in the paper
  every: 2.5  # a trajectory gets one described track for so many seconds; 0.1 describes them all, as in the paper

train:
  verbs: minilm  # minilm, or the path of GloVe's text or zip file, as in the paper
  matcher: ridge  # which the default method listens to: ridge, or network; the paper's method has the network
  network: auto  # whether to train the paper's network beside it: true, false, or auto (on two movies or more)
  # The rest, but for the seed, is the network's.
  loss: proposed  # proposed, siamese, triplet, binary2 or binary4
  margin: 1.0  # of the proposed and the Siamese loss
  triplet_margin: 0.2
  epochs: 20
  max_steps: 2000  # ends training sooner on a large source
  warm_up: 0.5  # over this share of the steps, the terms that attract grow to full weight; the paper has 0
  batch: 32
  rate: 0.01
  momentum: 0.9  # Nesterov's
  decay: 0.0005
  seed: 0

evaluate:
  classifier: knn  # names the faces in the paper's method: knn, svm or adaboost
  seeds: 3  # how many times pipelines/paper trains with each loss

name:
  confidence: 0.6  # written captions keep SOMEONE where the name's chance of being right is lower

release:
  name: character-names  # the dataset's name: letters, digits, dots, dashes
  version: 0.1.0  # the dataset's own version, as three numbers
  license: unknown  # of the annotations, as Hugging Face spells it, such as cc-by-nc-4.0
  url: ""  # the dataset's web page
  creator: ""  # the team that made it
  published: ""  # the date, in quotes, such as "2026-12-31"
