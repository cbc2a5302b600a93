"""Known mistakes in linear_regression. Each docstring is what the student is told."""

import numpy as np
from linear_regression import add_bias, compute_cost, compute_gradient, feature_norm

from autograder import mistake

Array = np.ndarray


def _descend(
    X: Array, y: Array, theta: Array, alpha: float | Array, steps: int
) -> tuple[Array, list[float]]:
    history = []
    for _ in range(steps):
        theta = theta - alpha * compute_gradient(X, y, theta)
        history.append(compute_cost(X, y, theta))
    return theta, history


@mistake("feature_norm")
def sample_deviation(X: Array) -> object:
    """Your code computes sigma as the sample deviation, which divides by m - 1. It should use the
    population deviation, which divides by m.
    """
    mu, sigma = X.mean(axis=0), X.std(axis=0, ddof=1)
    return (X - mu) / sigma, mu, sigma


@mistake("feature_norm")
def statistics_without_axis(X: Array) -> object:
    """Your code takes one mu and one sigma over the whole of X. It should take a mean and a
    deviation for each column, by working along an axis.
    """
    mu, sigma = X.mean(), X.std()
    return (X - mu) / sigma, mu, sigma


@mistake("feature_norm")
def mean_without_axis(X: Array) -> object:
    """Your code takes mu as one mean over the whole of X. It should take one mean for each column,
    as it does for sigma.
    """
    mu, sigma = X.mean(), X.std(axis=0)
    return (X - mu) / sigma, mu, sigma


@mistake("feature_norm")
def deviation_without_axis(X: Array) -> object:
    """Your code takes sigma as one deviation over the whole of X. It should take one deviation for
    each column, as it does for mu.
    """
    mu, sigma = X.mean(axis=0), X.std()
    return (X - mu) / sigma, mu, sigma


@mistake("feature_norm")
def variance_for_deviation(X: Array) -> object:
    """Your code uses the variance as sigma. It should use the standard deviation, which is the
    square root of the variance.
    """
    mu, sigma = X.mean(axis=0), X.var(axis=0)
    return (X - mu) / sigma, mu, sigma


@mistake("feature_norm")
def min_max_scaling(X: Array) -> object:
    """Your code uses each column's minimum as mu and its range as sigma, which is min-max scaling.
    It should use the mean as mu and the standard deviation as sigma.
    """
    mu, sigma = X.min(axis=0), np.ptp(X, axis=0)
    return (X - mu) / sigma, mu, sigma


@mistake("feature_norm")
def range_for_deviation(X: Array) -> object:
    """Your code uses each column's range (largest minus smallest) as sigma. It should use the
    column's standard deviation.
    """
    mu, sigma = X.mean(axis=0), np.ptp(X, axis=0)
    return (X - mu) / sigma, mu, sigma


@mistake("feature_norm")
def centred_only(X: Array) -> object:
    """Your code subtracts mu from X, but never divides by sigma. X_norm should be divided by sigma
    as well.
    """
    mu, sigma = X.mean(axis=0), X.std(axis=0)
    return X - mu, mu, sigma


@mistake("feature_norm")
def scaled_only(X: Array) -> object:
    """Your code divides X by sigma without subtracting mu. It should subtract mu first, and then
    divide.
    """
    mu, sigma = X.mean(axis=0), X.std(axis=0)
    return X / sigma, mu, sigma


@mistake("feature_norm")
def raw_values_returned(X: Array) -> object:
    """Your code returns X unchanged in place of X_norm. It should return the z-scored values."""
    mu, sigma = X.mean(axis=0), X.std(axis=0)
    return X, mu, sigma


@mistake("feature_norm")
def statistics_after_normalising(X: Array) -> object:
    """Your code returns a mu of zeros and a sigma of ones, which is what X_norm has. It should
    return the mean and deviation of the original X.
    """
    return (X - X.mean(axis=0)) / X.std(axis=0), np.zeros(X.shape[1]), np.ones(X.shape[1])


@mistake("feature_norm")
def last_column_statistics(X: Array) -> object:
    """Your code returns mu and sigma for the last column only. Each should be an array with one
    value for every column.
    """
    mu, sigma = X.mean(axis=0), X.std(axis=0)
    return (X - mu) / sigma, mu[-1], sigma[-1]


@mistake("add_bias")
def ones_last(X: Array) -> object:
    """Your code puts the column of ones last. It should put it first, where theta[0] will multiply
    it.
    """
    return np.column_stack([X, np.ones(len(X))])


@mistake("add_bias")
def ones_one_dimensional(X: Array) -> object:
    """Your code joins a 1-D array of ones to the 2-D X, which this way of joining cannot do. The
    ones should be a column, of shape (m, 1).
    """
    return np.hstack([np.ones(len(X)), X])


@mistake("add_bias")
def row_of_ones(X: Array) -> object:
    """Your code adds a row of ones above X. It should add a column of ones, so that every example
    gets its own 1.
    """
    return np.vstack([np.ones(X.shape[1]), X])


@mistake("add_bias")
def bias_not_attached(X: Array) -> object:
    """Your code returns X without a column of ones. It should return the new, wider array: NumPy's
    joining functions do not change X itself.
    """
    return X


@mistake("add_bias")
def flattened_with_ones(X: Array) -> object:
    """Your code returns one flat array, the ones and then all of X, as NumPy does when it is given
    no axis. It should return a table with the ones as its first column.
    """
    return np.append(np.ones(len(X)), X)


@mistake("add_bias")
def block_of_ones(X: Array) -> object:
    """Your code adds as many columns of ones as X has columns. It should add just one."""
    return np.hstack([np.ones(X.shape), X])


@mistake("compute_cost")
def cost_divided_by_m(X: Array, y: Array, theta: Array) -> object:
    """Your code divides the sum of the squared errors by m, so your cost is exactly twice what it
    should be. It should divide that sum by 2m.
    """
    return np.mean((X @ theta - y) ** 2)


@mistake("compute_cost")
def cost_not_divided(X: Array, y: Array, theta: Array) -> object:
    """Your code returns the sum of the squared errors without dividing it. It should divide that
    sum by 2m.
    """
    return np.sum((X @ theta - y) ** 2)


@mistake("compute_cost")
def cost_only_halved(X: Array, y: Array, theta: Array) -> object:
    """Your code divides the sum of the squared errors by 2 only. It should divide that sum by 2m,
    where m is the number of examples.
    """
    return np.sum((X @ theta - y) ** 2) / 2


@mistake("compute_cost")
def cost_averaged_twice(X: Array, y: Array, theta: Array) -> object:
    """Your code divides by m twice, as happens when a mean is then divided by 2m. It should divide
    the sum of the squared errors by 2m just once.
    """
    return np.mean((X @ theta - y) ** 2) / (2 * len(y))


@mistake("compute_cost")
def cost_broadcast(X: Array, y: Array, theta: Array) -> object:
    """Your code compares every prediction with every y, because shape (m, 1) minus shape (m,) gives
    an (m, m) table. It should compare each prediction with its own y, so keep both 1-D.
    """
    return np.sum(((X @ theta)[:, None] - y) ** 2) / (2 * len(y))


@mistake("compute_cost")
def cost_elementwise_product(X: Array, y: Array, theta: Array) -> object:
    """Your code multiplies X and theta entry by entry, which is what * does. It should use the
    matrix product, which gives one prediction for each row.
    """
    return np.sum((X * theta - y) ** 2) / (2 * len(y))


@mistake("compute_cost")
def cost_caret_for_power(X: Array, y: Array, theta: Array) -> object:
    """Your code uses ^ to square the errors, but in Python ^ is a bitwise operation. It should use
    the power operator, which is two stars.
    """
    return np.sum((X @ theta - y) ^ 2) / (2 * len(y))


@mistake("compute_cost")
def cost_divided_by_47(X: Array, y: Array, theta: Array) -> object:
    """Your code always takes m to be 47, as in the housing data. It should take m from the number
    of rows it is given.
    """
    return np.sum((X @ theta - y) ** 2) / (2 * 47)


@mistake("compute_cost")
def difference_of_squares(X: Array, y: Array, theta: Array) -> object:
    """Your code squares the predictions and y separately, and then subtracts. It should subtract
    first, and then square each error.
    """
    return np.mean((X @ theta) ** 2 - y**2) / 2


@mistake("compute_cost")
def norm_not_squared(X: Array, y: Array, theta: Array) -> object:
    """Your code uses the norm of the errors, which is the square root of their sum of squares. It
    should use the sum of squares itself, with no root.
    """
    return np.linalg.norm(X @ theta - y) / (2 * len(y))


@mistake("compute_cost")
def root_mean_square(X: Array, y: Array, theta: Array) -> object:
    """Your code returns the root of the mean squared error. It should take no root, and divide the
    sum of the squared errors by 2m.
    """
    return np.sqrt(np.mean((X @ theta - y) ** 2))


@mistake("compute_cost")
def cost_of_last_example(X: Array, y: Array, theta: Array) -> object:
    """Your code counts only the last example, as when a loop replaces the total on each pass. It
    should add up the squared errors of all the examples.
    """
    return (X[-1] @ theta - y[-1]) ** 2 / (2 * len(y))


@mistake("compute_cost")
def cost_of_one_feature(X: Array, y: Array, theta: Array) -> object:
    """Your code predicts with theta[0] and theta[1] only. It should use every entry of theta,
    however many columns X has.
    """
    return np.mean((X[:, :2] @ theta[:2] - y) ** 2) / 2


@mistake("compute_gradient")
def gradient_not_averaged(X: Array, y: Array, theta: Array) -> object:
    """Your code sums over the examples, but never divides. It should divide each sum by m, the
    number of examples.
    """
    return X.T @ (X @ theta - y)


@mistake("compute_gradient")
def gradient_halved(X: Array, y: Array, theta: Array) -> object:
    """Your code divides the gradient's sums by 2m. It should divide them by m, because the cost's 2
    cancels when the square is differentiated.
    """
    return X.T @ (X @ theta - y) / (2 * len(y))


@mistake("compute_gradient")
def gradient_doubled(X: Array, y: Array, theta: Array) -> object:
    """Your code has a factor of 2, which makes the gradient twice too large. It should have none,
    because the 2 from the square cancels the 2 in the cost's 2m.
    """
    return 2 * X.T @ (X @ theta - y) / len(y)


@mistake("compute_gradient")
def gradient_broadcast(X: Array, y: Array, theta: Array) -> object:
    """Your code compares every prediction with every y, because predictions of shape (m, 1) minus a
    1-D y give an (m, m) table. It should keep the predictions 1-D, to get one error for each
    example.
    """
    return X.T @ ((X @ theta)[:, None] - y) / len(y)


@mistake("compute_gradient")
def gradient_elementwise_product(X: Array, y: Array, theta: Array) -> object:
    """Your code multiplies X and theta entry by entry, which is what * does. It should use the
    matrix product, which gives one prediction for each row.
    """
    return X.T @ (X * theta - y) / len(y)


@mistake("compute_gradient")
def gradient_is_mean_error(X: Array, y: Array, theta: Array) -> object:
    """Your code returns one number, the mean error. It should return one slope for each parameter,
    by weighting the errors with that parameter's column of X.
    """
    return np.mean(X @ theta - y)


@mistake("compute_gradient")
def gradient_summed_to_scalar(X: Array, y: Array, theta: Array) -> object:
    """Your code adds all the slopes together into one number. It should sum over the examples only,
    leaving one slope for each parameter.
    """
    return np.sum(X.T @ (X @ theta - y)) / len(y)


@mistake("compute_gradient")
def gradient_of_squared_errors(X: Array, y: Array, theta: Array) -> object:
    """Your code squares the errors, as the cost does. The gradient should use the errors without
    squaring them.
    """
    return X.T @ (X @ theta - y) ** 2 / len(y)


@mistake("compute_gradient")
def gradient_missing_brackets(X: Array, y: Array, theta: Array) -> object:
    """Your code weights the predictions by X, and subtracts y afterwards. It should subtract y
    first, and then weight those errors by X.
    """
    return (X.T @ X @ theta - y) / len(y)


@mistake("compute_gradient")
def gradient_divided_by_47(X: Array, y: Array, theta: Array) -> object:
    """Your code always takes m to be 47, as in the housing data. It should take m from the number
    of rows it is given.
    """
    return X.T @ (X @ theta - y) / 47


@mistake("compute_gradient")
def gradient_of_last_example(X: Array, y: Array, theta: Array) -> object:
    """Your code counts only the last example, as when a loop replaces each total on every pass. It
    should add up the contributions of all the examples.
    """
    return X[-1] * (X[-1] @ theta - y[-1]) / len(y)


@mistake("gradient_descent")
def cost_before_update(X: Array, y: Array, theta: Array, alpha: float, num_iters: int) -> object:
    """Your code records each cost before updating theta, so J_history is one step behind. It should
    record the cost after each update.
    """
    final, history = _descend(X, y, theta, alpha, num_iters)
    return final, [compute_cost(X, y, theta), *history[:-1]]


@mistake("gradient_descent")
def starting_cost_included(
    X: Array, y: Array, theta: Array, alpha: float, num_iters: int
) -> object:
    """Your code puts the cost of the starting theta at the front of J_history, which makes one
    entry too many. It should record only the cost after each update.
    """
    final, history = _descend(X, y, theta, alpha, num_iters)
    return final, [compute_cost(X, y, theta), *history]


@mistake("gradient_descent")
def updated_one_by_one(X: Array, y: Array, theta: Array, alpha: float, num_iters: int) -> object:
    """Your code updates the entries of theta one after another, so later slopes are worked out from
    entries that have already changed. It should work out the whole gradient first, and then update
    all of theta at once.
    """
    theta, history = theta.astype(float), []
    for _ in range(num_iters):
        for j in range(len(theta)):
            theta[j] -= alpha * compute_gradient(X, y, theta)[j]
        history.append(compute_cost(X, y, theta))
    return theta, history


@mistake("gradient_descent")
def updated_through_alias(X: Array, y: Array, theta: Array, alpha: float, num_iters: int) -> object:
    """From the second step on, your code updates the entries of theta one after another, as happens
    when theta and a temporary are two names for one array. It should update them all at once, so
    the temporary must be a separate copy.
    """
    theta, history = _descend(X, y, theta, alpha, 1)
    for _ in range(num_iters - 1):
        for j in range(len(theta)):
            theta[j] -= alpha * compute_gradient(X, y, theta)[j]
        history.append(compute_cost(X, y, theta))
    return theta, history


@mistake("gradient_descent")
def start_ignored(X: Array, y: Array, theta: Array, alpha: float, num_iters: int) -> object:
    """Your code always starts from a theta of zeros. It should start from the theta it is given."""
    return _descend(X, y, np.zeros(len(theta)), alpha, num_iters)


@mistake("gradient_descent")
def return_inside_loop(X: Array, y: Array, theta: Array, alpha: float, num_iters: int) -> object:
    """Your code stops after one step, as when return is inside the loop. It should take all
    num_iters steps before it returns.
    """
    return _descend(X, y, theta, alpha, 1)


@mistake("gradient_descent")
def return_inside_loop_with_zeros(
    X: Array, y: Array, theta: Array, alpha: float, num_iters: int
) -> object:
    """Your code stops after one step and leaves the rest of J_history at zero, as when return is
    inside the loop. It should take all num_iters steps before it returns.
    """
    theta, history = _descend(X, y, theta, alpha, 1)
    return theta, history + [0.0] * (num_iters - 1)


@mistake("gradient_descent")
def step_too_few(X: Array, y: Array, theta: Array, alpha: float, num_iters: int) -> object:
    """Your code takes one step fewer than num_iters. It should take exactly num_iters steps, so
    check where the loop starts and stops.
    """
    return _descend(X, y, theta, alpha, num_iters - 1)


@mistake("gradient_descent")
def step_not_averaged(X: Array, y: Array, theta: Array, alpha: float, num_iters: int) -> object:
    """Your code steps by a gradient that is not divided by m, so each step is m times too long. The
    gradient should be divided by m, the number of examples.
    """
    return _descend(X, y, theta, alpha * len(y), num_iters)


@mistake("gradient_descent")
def step_averaged_twice(X: Array, y: Array, theta: Array, alpha: float, num_iters: int) -> object:
    """Your code divides the gradient by m twice, so each step is m times too short. It should be
    divided only once, and compute_gradient already does that.
    """
    return _descend(X, y, theta, alpha / len(y), num_iters)


@mistake("gradient_descent")
def step_halved(X: Array, y: Array, theta: Array, alpha: float, num_iters: int) -> object:
    """Your code takes steps of half the right length, as when the gradient is divided by 2m. The
    gradient should be divided by m, as only the cost has the 2m.
    """
    return _descend(X, y, theta, alpha / 2, num_iters)


@mistake("gradient_descent")
def gradient_computed_once(
    X: Array, y: Array, theta: Array, alpha: float, num_iters: int
) -> object:
    """Your code uses the gradient of the starting theta for every step. It should work out the
    gradient again at each step, from the current theta.
    """
    gradient, history = compute_gradient(X, y, theta), []
    for _ in range(num_iters):
        theta = theta - alpha * gradient
        history.append(compute_cost(X, y, theta))
    return theta, history


@mistake("gradient_descent")
def two_parameters_updated(
    X: Array, y: Array, theta: Array, alpha: float, num_iters: int
) -> object:
    """Your code updates only theta[0] and theta[1]. It should update every entry of theta, however
    many there are.
    """
    return _descend(X, y, theta, alpha * (np.arange(len(theta)) < 2), num_iters)


@mistake("gradient_descent")
def starting_theta_returned(
    X: Array, y: Array, theta: Array, alpha: float, num_iters: int
) -> object:
    """Your code returns the theta it started with. It should return the theta reached by the last
    step.
    """
    return theta, _descend(X, y, theta, alpha, num_iters)[1]


@mistake("gradient_descent")
def history_of_starting_theta(
    X: Array, y: Array, theta: Array, alpha: float, num_iters: int
) -> object:
    """Your code fills J_history with the cost of the starting theta, again and again. Each entry
    should be the cost of the newly updated theta.
    """
    return _descend(X, y, theta, alpha, num_iters)[0], [compute_cost(X, y, theta)] * num_iters


@mistake("gradient_descent")
def history_left_zero(X: Array, y: Array, theta: Array, alpha: float, num_iters: int) -> object:
    """Your code returns a J_history that is all zeros. It should store the cost in J_history after
    each update.
    """
    return _descend(X, y, theta, alpha, num_iters)[0], np.zeros(num_iters)


@mistake("gradient_descent")
def stops_early(X: Array, y: Array, theta: Array, alpha: float, num_iters: int) -> object:
    """Your code stops as soon as the cost has settled. It should take all num_iters steps, and
    record the cost of each in J_history.
    """
    costs: list[float] = []
    while len(costs) < num_iters and (len(costs) < 2 or abs(costs[-2] - costs[-1]) > 1e-6):
        theta = theta - alpha * compute_gradient(X, y, theta)
        costs.append(compute_cost(X, y, theta))
    return theta, costs


@mistake("predict")
def rows_not_normalised(X: Array, theta: Array, mu: Array, sigma: Array) -> object:
    """Your code applies theta to the raw rows of X. It should z-score them with mu and sigma first,
    because theta was learned on z-scores.
    """
    return add_bias(X) @ theta


@mistake("predict")
def own_statistics(X: Array, theta: Array, mu: Array, sigma: Array) -> object:
    """Your code z-scores the new rows with their own mean and deviation. It should use the mu and
    sigma it is given, which come from the training rows.
    """
    return add_bias(feature_norm(X)[0]) @ theta


@mistake("predict")
def bias_column_missing(X: Array, theta: Array, mu: Array, sigma: Array) -> object:
    """Your code multiplies theta by rows that have no bias column, so they are one entry too short.
    It should add the bias column after z-scoring.
    """
    return (X - mu) / sigma @ theta


@mistake("predict")
def bias_before_normalising(X: Array, theta: Array, mu: Array, sigma: Array) -> object:
    """Your code adds the bias column before z-scoring, so the rows no longer match mu and sigma. It
    should z-score first, and then add the bias column.
    """
    return (add_bias(X) - mu) / sigma @ theta


@mistake("predict")
def intercept_dropped(X: Array, theta: Array, mu: Array, sigma: Array) -> object:
    """Your code leaves out the intercept, theta[0]. It should add the intercept to every
    prediction.
    """
    return (X - mu) / sigma @ theta[1:]


@mistake("predict")
def bias_column_last(X: Array, theta: Array, mu: Array, sigma: Array) -> object:
    """Your code uses the last entry of theta as the intercept. It should use theta[0]."""
    return (X - mu) / sigma @ theta[:-1] + theta[-1]


@mistake("predict")
def normalisation_reversed(X: Array, theta: Array, mu: Array, sigma: Array) -> object:
    """Your code multiplies X by sigma and adds mu, which undoes a z-score. It should make z-scores,
    by subtracting mu and then dividing by sigma.
    """
    return add_bias(X * sigma + mu) @ theta


@mistake("predict")
def prediction_scaled_back(X: Array, theta: Array, mu: Array, sigma: Array) -> object:
    """Your code multiplies the predictions by sigma and adds mu, as if y had been z-scored. It
    should leave them as they are, because only X was z-scored.
    """
    return add_bias((X - mu) / sigma) @ theta * sigma[0] + mu[0]


@mistake("normal_eqn")
def elementwise_inverse(X: Array, y: Array) -> object:
    """Your code takes 1 over each entry of XᵀX, which is what a power of -1 does to an array. It
    should use the inverse of the whole matrix, or solve the system.
    """
    return 1 / (X.T @ X) @ X.T @ y


@mistake("normal_eqn")
def inverse_missing(X: Array, y: Array) -> object:
    """Your code multiplies by XᵀX itself. It should multiply by the inverse of XᵀX, or solve the
    system.
    """
    return X.T @ X @ X.T @ y


@mistake("normal_eqn")
def elementwise_gram(X: Array, y: Array) -> object:
    """Your code multiplies Xᵀ and X entry by entry, which is what * does. It should use the matrix
    product.
    """
    return np.linalg.pinv(X.T * X) @ X.T @ y


@mistake("normal_eqn")
def x_itself_inverted(X: Array, y: Array) -> object:
    """Your code inverts, or solves with, X itself, which works only when X is square. It should
    work with XᵀX, which is always square.
    """
    return np.linalg.inv(X) @ y


@mistake("normal_eqn")
def elementwise_division(X: Array, y: Array) -> object:
    """Your code divides Xᵀy by XᵀX entry by entry, which is what / does. It should solve the
    system, or use the inverse of XᵀX.
    """
    return X.T @ y / (X.T @ X)


@mistake("normal_eqn")
def right_side_not_transposed(X: Array, y: Array) -> object:
    """Your code uses y alone as the right-hand side of the equation. The right-hand side should be
    Xᵀy.
    """
    return np.linalg.inv(X.T @ X) @ y


@mistake("normal_eqn")
def equation_normalises(X: Array, y: Array) -> object:
    """Your code z-scores the features before solving, so theta does not fit the X it was given. It
    should use X as it is, because the normal equation needs no scaling.
    """
    return np.linalg.pinv(add_bias(feature_norm(X[:, 1:])[0])) @ y
