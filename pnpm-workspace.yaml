packages:
  - packages/*
  - apps/*
  - tests
autoInstallPeers: false
ignoredBuiltDependencies:
  - koffi
