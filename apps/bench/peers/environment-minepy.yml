# minepy has no build for Python above 3.10.
name: kolmo-peers-minepy
channels: [conda-forge]
dependencies:
  - python=3.10
  - minepy=1.2.6
