#!/usr/bin/env bash
# Runs the encoder tests of @kolmo/nlp with its optional peer, which is installed once, in the user's cache.
# No install script runs: onnxruntime-node's would download CUDA libraries. It needs a built workspace.
set -euo pipefail
package=$(cd "$(dirname "$0")/../packages/nlp" && pwd)
version=4.3.2
home=${XDG_CACHE_HOME:-$HOME/.cache}/kolmo-transformers-$version

if [[ ! -f $home/ready ]]; then
  mkdir -p "$home"
  npm install --prefix "$home" --ignore-scripts --no-audit --no-fund --loglevel=error "@huggingface/transformers@$version"
  touch "$home/ready"
fi

link=$package/node_modules/@huggingface/transformers
trap 'rm -f "$link"' EXIT
ln -sfn "$home/node_modules/@huggingface/transformers" "$link"
cd "$package"
# The tests would skip themselves if it did not load.
node --input-type=module --eval "await import('@huggingface/transformers')"
npx vitest run --testTimeout=60000 --testNamePattern=Transformers.js test/encoders.test.ts
