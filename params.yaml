# A folder of movie folders, inside or outside the project. It is only ever read.
source: data/demo/movies

ingest: {}

frames: {}

track: {}

embed:
  weights: vggface2  # vggface2, casia-webface, stand-in (drawn faces only), or the path of a state dict
  crops: 4  # of a trajectory's best crops, how many are averaged

cluster:
  distance: auto  # the cosine distance at which merging stops; higher gives fewer, less pure clusters

mentions: {}

split: {}

annotate: {}

actions: {}

train: {}

evaluate: {}

name: {}

release: {}
