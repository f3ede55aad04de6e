packages:
  - packages/*
  - apps/*
  - tests
  - examples
  - docs/api
autoInstallPeers: false
ignoredBuiltDependencies:
  - koffi
  - msgpackr-extract
  - protobufjs
