#!/usr/bin/env bash
# The cluster's tests. Each file starts a real server on a free loopback port; Valkey is installed if there is none.
set -euo pipefail
cd "$(dirname "$0")/../tests"

prefix=${XDG_CACHE_HOME:-$HOME/.cache}/kolmo-valkey-server-9
if ! command -v valkey-server >/dev/null && ! command -v redis-server >/dev/null; then
  [[ -x $prefix/bin/valkey-server ]] || micromamba create -y -q -p "$prefix" -c conda-forge valkey-server=9 openssl
  PATH=$PATH:$prefix/bin
fi
exec node ../node_modules/vitest/vitest.mjs run --root cluster "$@"
