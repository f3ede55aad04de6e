"""deep-hedge-training: 500 Adam steps of a Heston hedge at 50% CVaR, then its price on fresh paths.

The network, its inputs, the optimiser and the schedule are those of Kolmo's defaults. Paths, and every input that does
not depend on the hedge, are made for many batches at once, outside the gradient. Everything is float32.
"""

import math
from functools import partial

import torch
from harness import THREADS, Row, estimate, main, measure, tool
from torch import Tensor, nn

SPOT, STRIKE, EXPIRY, DATES = 100.0, 100.0, 30 / 365, 30
V0, KAPPA, THETA, XI, RHO = 0.04, 1.0, 0.04, 2.0, -0.7
LEVEL, STEPS, BATCH, RATE, PILOT, TEST = 0.5, 500, 256, 0.02, 4096, 32_768
BATCHES_AT_ONCE = 50
DT = EXPIRY / DATES


def simulate(paths: int) -> tuple[Tensor, Tensor, Tensor]:
    """By Andersen's QE scheme. Inputs and gains are dates x paths x columns, beside each path's payoff."""
    decay = math.exp(-KAPPA * DT)
    v = torch.full((DATES + 1, paths), V0)
    normals, uniforms = torch.randn(2, DATES, paths), torch.rand(DATES, paths)
    for k in range(DATES):
        m = THETA + (v[k] - THETA) * decay
        psi = XI**2 * (1 - decay) / KAPPA * (v[k] * decay + THETA * (1 - decay) / 2) / m**2
        inverse = 2 / psi.clamp(max=1.5)
        b2 = inverse - 1 + (inverse * (inverse - 1)).sqrt()
        stays = 2 / (psi + 1)
        exponential = (stays / (1 - uniforms[k])).log().clamp(min=0) * m / stays
        v[k + 1] = torch.where(psi <= 1.5, m / (1 + b2) * (b2.sqrt() + normals[0, k]) ** 2, exponential)
    accrued = DT * (v[1:] + v[:-1]) / 2
    explained = RHO / XI * (v.diff(dim=0) - KAPPA * THETA * DT + KAPPA * accrued)
    returns = explained - accrued / 2 + ((1 - RHO**2) * accrued).sqrt() * normals[1]
    spot = SPOT * torch.cat([torch.zeros(1, paths), returns.cumsum(0)]).exp()
    left = (EXPIRY * torch.linspace(1, 0, DATES + 1))[:, None]
    remaining = THETA * left - (v - THETA) * torch.expm1(-KAPPA * left) / KAPPA
    deviation = remaining[:-1].sqrt()
    delta = torch.special.ndtr((spot[:-1] / STRIKE).log() / deviation + deviation / 2)
    time = (1.5 - 3 * left[:-1] / EXPIRY).expand(DATES, paths)
    inputs = torch.stack([time, spot[:-1], v[:-1].sqrt(), delta], -1)
    gains = torch.stack([spot.diff(dim=0), accrued + remaining.diff(dim=0)], -1)
    return inputs, gains, (spot[-1] - STRIKE).clamp(min=0)


def rate_at(step: int) -> float:
    """As a share of the peak: a short rise, then half a cosine."""
    rising = STEPS // 50
    if step < rising:
        return (step + 1) / rising
    return 0.001 + 0.999 * (1 + math.cos(math.pi * (step - rising) / (STEPS - rising))) / 2


def work() -> Tensor:
    torch.manual_seed(1)
    inputs, gains, payoff = simulate(PILOT)
    spread, start = payoff.std(), payoff.quantile(LEVEL)
    centres, deviations = inputs.mean((0, 1)), inputs.std((0, 1))
    centres[0], deviations[0] = 0, 1
    reaches = 1 / (math.sqrt(DATES) * gains.std((0, 1)))

    def scaled(paths: int) -> tuple[Tensor, Tensor, Tensor]:
        """With money in units of the payoff's deviation."""
        inputs, gains, payoff = simulate(paths)
        return (inputs - centres) / deviations, gains * reaches, payoff / spread

    first, second, last = nn.Linear(5, 16), nn.Linear(16, 16), nn.Linear(16, 2)
    for layer in (first, second):
        nn.init.kaiming_uniform_(layer.weight)
    for tensor in (first.bias, second.bias, last.bias, last.weight):
        nn.init.zeros_(tensor)
    network = nn.Sequential(first, nn.SiLU(), second, nn.SiLU(), last)
    level = (start / spread).requires_grad_()

    def cost(inputs: Tensor, gains: Tensor, payoff: Tensor) -> Tensor:
        profit = torch.zeros(len(payoff), 1)
        for seen, gain in zip(inputs, gains, strict=True):
            profit = profit + (network(torch.cat([seen, profit.clamp(-4, 4)], 1)) * gain).sum(1, keepdim=True)
        return payoff - profit[:, 0]

    weights = list(network.parameters())
    groups = [{"params": weights}, {"params": [level], "lr": 3 * RATE}]
    adam = torch.optim.Adam(groups, RATE, (0.9, 0.99), fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(adam, rate_at)
    for _ in range(STEPS // BATCHES_AT_ONCE):
        inputs, gains, payoff = scaled(BATCHES_AT_ONCE * BATCH)
        for batch in zip(inputs.split(BATCH, 1), gains.split(BATCH, 1), payoff.split(BATCH), strict=True):
            loss = level + (cost(*batch) - level).relu().mean() / (1 - LEVEL)
            adam.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_([*weights, level], 1.0, foreach=True)
            adam.step()
            schedule.step()
    with torch.inference_mode():
        costs = (spread * cost(*scaled(TEST))).double()
    quantile = costs.quantile(LEVEL)
    return quantile + (costs - quantile).relu() / (1 - LEVEL)


def with_pytorch(threads: int) -> Row:
    """Such small operations may run faster on one thread, so both are timed."""
    torch.set_num_threads(threads)
    losses, timing = measure(work)
    return tool("torch", threads=threads, precision="float32") | timing | estimate(losses.numpy())


if __name__ == "__main__":
    main(
        {
            ("deep-hedge-training", "pytorch"): partial(with_pytorch, THREADS),
            ("deep-hedge-training", "pytorch-one-thread"): partial(with_pytorch, 1),
        }
    )
