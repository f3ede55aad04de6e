"""heston-mc in JAX on a GPU. Runs in any Python that has JAX, and prints one JSON line per peer.

`jax` is the scan as people write it. `jax-tuned` is the fastest of several generators and unrollings.
"""

import argparse
import json
import math
from functools import partial
from itertools import product

import jax
import jax.numpy as jnp
from harness import Row, measure, tool

SPOT, STRIKE, RATE = 100.0, 100.0, 0.02
V0, KAPPA, THETA, XI, RHO = 0.04, 1.5, 0.04, 0.5, -0.7
RHO_BAR = math.sqrt(1 - RHO**2)
PRECISIONS = ("float64", "float32")
GENERATORS, UNROLLINGS = ("threefry2x32", "rbg"), (1, 4, 12)

State = tuple[jax.Array, jax.Array]


@partial(jax.jit, static_argnums=(1, 2, 3, 4))
def simulate(key: jax.Array, paths: int, steps: int, precision: str, unroll: int) -> jax.Array:
    """The price and its standard error, with sums in float64."""
    dt = 1 / steps

    def advance(state: State, keys: jax.Array) -> tuple[State, None]:
        x, v = state
        z1, z2 = (jax.random.normal(keys[i], (paths,), precision) for i in range(2))
        positive = jnp.maximum(v, 0)
        root = jnp.sqrt(positive * dt)
        x += (RATE - 0.5 * positive) * dt + root * z1
        v += KAPPA * dt * (THETA - positive) + XI * root * (RHO * z1 + RHO_BAR * z2)
        return (x, v), None

    start = jnp.zeros(paths, precision), jnp.full(paths, V0, precision)
    (x, _), _ = jax.lax.scan(advance, start, jax.random.split(key, (steps, 2)), unroll=unroll)
    payoff = math.exp(-RATE) * jnp.maximum(SPOT * jnp.exp(x) - STRIKE, 0).astype("float64")
    return jnp.stack([payoff.mean(), payoff.std(ddof=1) / math.sqrt(paths)])


def timed(paths: int, steps: int, precision: str, generator: str, unroll: int) -> Row:
    key = jax.random.key(1, impl=generator)
    (value, stderr), timing = measure(
        lambda: simulate(key, paths, steps, precision, unroll).tolist(), jit=True
    )
    settings = {"paths": paths, "steps": steps, "generator": generator, "unroll": unroll}
    device = {"device": jax.devices()[0].device_kind, **tool("jax", threads=1, precision=precision)}
    return device | settings | timing | {"value": value, "stderr": stderr}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--paths", type=int, default=2**24)
    parser.add_argument("--steps", type=int, default=252)
    parser.add_argument("--precision", choices=PRECISIONS, help="default: both")
    parser.add_argument("--platform", default="cuda", help="JAX's name for where to run")
    arguments = parser.parse_args()
    jax.config.update("jax_platforms", arguments.platform)  # never a silent fall to the CPU
    jax.config.update("jax_enable_x64", True)
    for precision in [arguments.precision] if arguments.precision else PRECISIONS:
        rows = [
            timed(arguments.paths, arguments.steps, precision, *variant)
            for variant in product(GENERATORS, UNROLLINGS)
        ]
        for peer, row in ("jax", rows[0]), ("jax-tuned", min(rows, key=lambda r: r["seconds"])):
            print(json.dumps({"case": "heston-mc", "peer": peer, **row}), flush=True)
