"""mlp-train: seconds per Adam step in float32."""

from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
from harness import Row, lehmer, main, measure, tool
from numpy.typing import NDArray

Floats = NDArray[np.float32]

NETS = {"wide": ((100, 200, 200, 1), 1024, 200), "deep": ((5, 64, 64, 64, 1), 256, 2000)}
RATE, BETA1, BETA2, EPSILON = 1e-3, 0.9, 0.999, 1e-8


def problem(net: str) -> tuple[Floats, Floats, list[Floats], int]:
    """The batch, its targets, the initial (inputs x outputs) weights and the step count."""
    widths, batch, steps = NETS[net]
    shapes = [(batch, widths[0]), *pairwise(widths)]
    ends = np.cumsum([rows * columns for rows, columns in shapes])
    parts = np.split(2 * lehmer(ends[-1]) - 1, ends[:-1])
    x, *weights = (part.reshape(shape) for part, shape in zip(parts, shapes, strict=True))
    y = np.sin(2 * x.sum(1, keepdims=True) / np.sqrt(widths[0]))
    weights = [(w * np.sqrt(6 / sum(w.shape))).astype(np.float32) for w in weights]
    return x.astype(np.float32), y.astype(np.float32), weights, steps


def report(name: str, losses: Any, timing: Row) -> Row:
    result = {"value": losses[-1], "loss_0": losses[0], "loss_10": losses[10]}
    return tool(name, precision="float32") | timing | {k: float(v) for k, v in result.items()}


def with_pytorch(net: str) -> Row:
    import torch
    from torch.nn import functional

    inputs, targets, initial, steps = problem(net)
    x, y = torch.tensor(inputs), torch.tensor(targets)
    activation = torch.tanh_ if net == "wide" else functional.elu_

    def work() -> list[float]:
        weights = [torch.tensor(w, requires_grad=True) for w in initial]
        biases = [torch.zeros(w.shape[1], requires_grad=True) for w in initial]
        adam = torch.optim.Adam(weights + biases, RATE, (BETA1, BETA2), EPSILON, fused=True)
        losses = []
        for _ in range(steps):
            h = x
            for w, b in zip(weights[:-1], biases[:-1], strict=True):
                h = activation(torch.addmm(b, h, w))
            loss = functional.mse_loss(torch.addmm(biases[-1], h, weights[-1]), y)
            adam.zero_grad()
            loss.backward()
            adam.step()
            losses.append(loss.item())
        return losses

    return report("torch", *measure(work, scale=1 / steps))


def with_jax(net: str, steps: int | None = None, unroll: int = 1) -> Row:
    import jax
    import jax.numpy as jnp

    Layers = list[tuple[jax.Array, jax.Array]]
    State = tuple[Layers, Layers, Layers]
    inputs, targets, initial, usual_steps = problem(net)
    steps = steps or usual_steps
    activation = jnp.tanh if net == "wide" else jax.nn.elu

    def loss(layers: Layers, h: jax.Array, y: jax.Array) -> jax.Array:
        for w, b in layers[:-1]:
            h = activation(h @ w + b)
        w, b = layers[-1]
        return jnp.mean((h @ w + b - y) ** 2)

    @jax.jit
    def train(layers: Layers, x: jax.Array, y: jax.Array) -> jax.Array:
        """The whole loop is compiled, so no step pays for dispatch."""

        def step(state: State, t: jax.Array) -> tuple[State, jax.Array]:
            layers, mean, square = state
            value, gradient = jax.value_and_grad(loss)(layers, x, y)
            mean = jax.tree.map(lambda m, g: BETA1 * m + (1 - BETA1) * g, mean, gradient)
            square = jax.tree.map(lambda v, g: BETA2 * v + (1 - BETA2) * g * g, square, gradient)
            rate, scale = RATE / (1 - BETA1**t), 1 / (1 - BETA2**t)
            layers = jax.tree.map(
                lambda p, m, v: p - rate * m / (jnp.sqrt(v * scale) + EPSILON), layers, mean, square
            )
            return (layers, mean, square), value

        zeros = jax.tree.map(jnp.zeros_like, layers)
        times = jnp.arange(1.0, steps + 1)
        return jax.lax.scan(step, (layers, zeros, zeros), times, unroll=unroll)[1]

    layers = [(jnp.array(w), jnp.zeros(w.shape[1])) for w in initial]
    x, y = jnp.array(inputs), jnp.array(targets)
    losses, timing = measure(lambda: np.asarray(train(layers, x, y)), jit=True, scale=1 / steps)
    return report("jax", losses, timing)


if __name__ == "__main__":
    main(
        {
            (f"mlp-train-{net}", name): partial(peer, net)
            for name, peer in (("pytorch", with_pytorch), ("jax", with_jax))
            for net in NETS
        }
    )
