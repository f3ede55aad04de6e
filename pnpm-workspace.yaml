packages:
  - packages/*
  - apps/*
  - tests
  - examples
autoInstallPeers: false
ignoredBuiltDependencies:
  - koffi
  - msgpackr-extract
  - protobufjs
