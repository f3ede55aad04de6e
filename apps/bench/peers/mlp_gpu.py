"""mlp-train in JAX on a GPU. Runs in any Python that has JAX, and prints one JSON line per peer.

`jax` is the scan as people write it, and `jax-tuned` the fastest of several unrollings. Both leave
JAX free to round the factors of a product to TensorFloat-32, as it does by default.
"""

import argparse
import json

import jax
from mlp import NETS, with_jax

UNROLLINGS = (1, 4, 20)

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("case", choices=[f"mlp-train-{net}" for net in NETS])
    parser.add_argument("--steps", type=int)
    parser.add_argument("--precision", help="has no effect: networks train in float32")
    parser.add_argument("--platform", default="cuda", help="JAX's name for where to run")
    arguments = parser.parse_args()
    jax.config.update("jax_platforms", arguments.platform)  # never a silent fall to the CPU
    net = arguments.case.removeprefix("mlp-train-")
    device = {"device": jax.devices()[0].device_kind, "threads": 1}
    rows = [with_jax(net, arguments.steps, each) | device | {"unroll": each} for each in UNROLLINGS]
    for peer, row in ("jax", rows[0]), ("jax-tuned", min(rows, key=lambda r: r["seconds"])):
        print(json.dumps({"case": arguments.case, "peer": peer, **row}), flush=True)
