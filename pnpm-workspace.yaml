packages:
  - packages/*
  - apps/*
  - tests
  - examples
autoInstallPeers: false
ignoredBuiltDependencies:
  - koffi
  - protobufjs
