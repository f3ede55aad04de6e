#!/usr/bin/env bash
# Runs the tests of @kolmo/tfjs on the real @tensorflow/tfjs-node-gpu. Its own install downloads a CUDA build of
# TensorFlow, so this compiles the binding against conda-forge's CPU build instead, once, in the user's cache.
# It needs Linux on x86-64, micromamba, a C++ compiler, make, Python and a built workspace.
set -euo pipefail
package=$(cd "$(dirname "$0")/../packages/tfjs" && pwd)
binding_version=4.22.0
tensorflow_version=2.8.0
home=${XDG_CACHE_HOME:-$HOME/.cache}/kolmo-tfjs-$binding_version-$tensorflow_version
binding=$home/node_modules/@tensorflow/tfjs-node-gpu

if [[ ! -f $binding/lib/napi-v8/tfjs_binding.node ]]; then
  rm -rf "$home" && mkdir -p "$home" && cd "$home"
  micromamba create --yes --quiet --prefix "$home/tensorflow" --channel conda-forge "libtensorflow=$tensorflow_version=cpu*"
  npm install --prefix "$home" --ignore-scripts --no-audit --no-fund --loglevel=error "@tensorflow/tfjs-node-gpu@$binding_version"
  mkdir "$binding/deps" && ln -s "$home"/tensorflow/{include,lib} "$binding/deps"
  cd "$binding"
  node "$(npm root -g)/npm/node_modules/node-gyp/bin/node-gyp.js" rebuild --loglevel=error \
    --nodedir="$(node -p "path.resolve(process.execPath, '../..')")" \
    --module_name=tfjs_binding --module_path="$binding/lib/napi-v8" --napi_build_version=8
fi

link=$package/node_modules/@tensorflow/tfjs-node-gpu
trap 'rm -f "$link"' EXIT
ln -sfn "$binding" "$link"
cd "$package"
KOLMO_TFJS_BACKEND=native TF_CPP_MIN_LOG_LEVEL=2 npx vitest run
