# Python 3.11 is the interpreter that Debian 12's QuantLib binding is built for; `run` adds it.
name: kolmo-peers
channels: [conda-forge]
dependencies:
  - python=3.11
  - numpy
  - scipy
  - numba
  - jax
  - jaxlib=*=cpu*
  - pytorch-cpu
  - gpytorch
  - lightgbm
  - scikit-learn
  - dcor
