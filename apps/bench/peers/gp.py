"""Gaussian processes on Black-Scholes call prices."""

import math
from collections.abc import Callable

import numpy as np
from calls import dataset, scored
from harness import Array, Row, in_threads, main, tool
from scipy.optimize import minimize

NUGGET, VARIANCE_BOUNDS, LENGTH_BOUNDS = 1e-6, (1e-2, 1e4), (1e-2, 1e3)
TOLERANCE = 1e-6  # relative fall of the objective at which L-BFGS-B stops


def maximise(objective: Callable[[Array], tuple[float, Array]], log: Row) -> tuple[Array, float]:
    """L-BFGS-B on the negative log likelihood, over log(variance, five length scales)."""
    bounds = np.log([VARIANCE_BOUNDS] + [LENGTH_BOUNDS] * 5)
    fit = minimize(
        objective, np.zeros(6), jac=True, method="L-BFGS-B", bounds=bounds, tol=TOLERANCE
    )
    log |= {"log_likelihood": -fit.fun, "evaluations": fit.nfev, "hyperparameters": np.exp(fit.x)}
    return fit.x, fit.fun


def gp_with_scikit_learn() -> Row:
    from sklearn.gaussian_process import GaussianProcessRegressor
    from sklearn.gaussian_process.kernels import ConstantKernel, Matern

    (x, y), log = dataset(1, 1000), {}
    kernel = ConstantKernel(1.0, VARIANCE_BOUNDS) * Matern(np.ones(5), LENGTH_BOUNDS, nu=2.5)
    model = GaussianProcessRegressor(
        kernel, alpha=NUGGET, normalize_y=True, optimizer=lambda f, *_, **__: maximise(f, log)
    )

    def predict(model: GaussianProcessRegressor, x: Array) -> Array:
        return np.concatenate(in_threads(model.predict, np.split(x, 500)))

    result = scored(lambda: model.fit(x, y), predict)
    return tool("scikit-learn") | result | log


def gp_with_gpytorch() -> Row:
    import gpytorch
    import torch

    torch.set_default_dtype(torch.float64)
    (x, y), log = dataset(1, 1000), {}
    inputs, targets = torch.tensor(x), torch.tensor((y - y.mean()) / y.std())

    def positive() -> gpytorch.constraints.Positive:
        return gpytorch.constraints.Positive(torch.exp, torch.log)

    class Process(gpytorch.models.ExactGP):
        def __init__(self) -> None:
            noise = torch.full_like(targets, NUGGET)
            likelihood = gpytorch.likelihoods.FixedNoiseGaussianLikelihood(noise)
            super().__init__(inputs, targets, likelihood)
            matern = gpytorch.kernels.MaternKernel(
                2.5, ard_num_dims=5, lengthscale_constraint=positive()
            )
            self.kernel = gpytorch.kernels.ScaleKernel(matern, outputscale_constraint=positive())

        def forward(self, x: torch.Tensor) -> gpytorch.distributions.MultivariateNormal:
            return gpytorch.distributions.MultivariateNormal(x.new_zeros(len(x)), self.kernel(x))

    def fit() -> Process:
        model = Process()
        params = list(model.parameters())

        def objective(theta: Array) -> tuple[float, Array]:
            torch.nn.utils.vector_to_parameters(torch.tensor(theta), params)
            loss = -model.likelihood(model(inputs)).log_prob(targets)
            gradient = torch.autograd.grad(loss, params)
            return loss.item(), torch.cat([part.ravel() for part in gradient]).numpy()

        torch.nn.utils.vector_to_parameters(torch.tensor(maximise(objective, log)[0]), params)
        return model

    @torch.no_grad()
    def predict(model: Process, x: Array) -> Array:
        """The posterior mean alone, in cache-sized blocks."""
        weights = model.likelihood(model(inputs)).lazy_covariance_matrix.solve(targets)
        blocks = [model.kernel(part, inputs) @ weights for part in torch.tensor(x).split(500)]
        return y.mean() + y.std() * torch.cat(blocks).numpy()

    with gpytorch.settings.max_cholesky_size(math.inf), gpytorch.settings.debug(False):
        result = scored(fit, predict)
    return tool("gpytorch") | result | log


if __name__ == "__main__":
    main({("gp", "scikit-learn"): gp_with_scikit_learn, ("gp", "gpytorch"): gp_with_gpytorch})
