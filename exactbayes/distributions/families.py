"""Where each family is defined. A module is imported only when one of its families is used."""

_MODULES = {
    "counts": "Bernoulli Binomial Poisson Geometric NegativeBinomial Hypergeometric BetaBinomial DiscreteUniform",
    "tables": "Categorical",
    "continuous": "Normal Uniform Triangular Laplace Cauchy Logistic StudentT",
    "positive": "Exponential Gamma ChiSquared Beta Rayleigh Weibull LogNormal",
    "density": "Density",
    "multivariate": "MultivariateNormal",
    "independent": "Independent Repeated",
}
FAMILIES = {
    name: f"exactbayes.distributions.{module}:{name}" for module, names in _MODULES.items() for name in names.split()
}
