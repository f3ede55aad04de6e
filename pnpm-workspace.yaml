packages:
  - packages/*
  - apps/*
autoInstallPeers: false
