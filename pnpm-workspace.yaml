packages:
  - packages/*
  - apps/*
autoInstallPeers: false
ignoredBuiltDependencies:
  - koffi
