"""Known mistakes in polynomial_regression. Each docstring is what the student is told."""

import numpy as np
from linear_regression import add_bias, feature_norm, gradient_descent, predict
from polynomial_regression import polynomial_features

from autograder import mistake

Array = np.ndarray


def _from_zeros(X: Array, y: Array, alpha: float, num_iters: int) -> Array:
    return gradient_descent(X, y, np.zeros(X.shape[1]), alpha, num_iters)[0]


def _errors(X_train: Array, y_train: Array, X_val: Array, y_val: Array) -> Array:
    return np.asarray(X_val @ np.linalg.lstsq(X_train, y_train, rcond=None)[0] - y_val)


def _errors_by_degree(
    x_train: Array, y_train: Array, x_val: Array, y_val: Array, degrees: list[int]
) -> Array:
    return np.array(
        [
            _errors(np.vander(x_train, d + 1), y_train, np.vander(x_val, d + 1), y_val)
            for d in degrees
        ]
    )


def _costs(x_train: Array, y_train: Array, x_val: Array, y_val: Array, degrees: list[int]) -> Array:
    errors = _errors_by_degree(x_train, y_train, x_val, y_val, degrees)
    return np.asarray(np.mean(errors**2, axis=1) / 2)


@mistake("add_interaction")
def only_product_returned(X: Array, i: int, j: int) -> object:
    """Your code returns only the product of columns i and j. It should return all of X, with that
    product as a new last column.
    """
    return X[:, i] * X[:, j]


@mistake("add_interaction")
def product_one_dimensional(X: Array, i: int, j: int) -> object:
    """Your code joins a 1-D product to the 2-D X, which this way of joining cannot do. The product
    should be a column, of shape (m, 1).
    """
    return np.hstack([X, X[:, i] * X[:, j]])


@mistake("add_interaction")
def product_not_attached(X: Array, i: int, j: int) -> object:
    """Your code returns X without the new column. It should return the new, wider array: NumPy's
    joining functions do not change X itself.
    """
    return X


@mistake("add_interaction")
def interaction_flattened(X: Array, i: int, j: int) -> object:
    """Your code returns one flat array, as NumPy does when it joins arrays with no axis given. It
    should return a table with the product as its last column.
    """
    return np.append(X, X[:, i] * X[:, j])


@mistake("add_interaction")
def columns_counted_from_one(X: Array, i: int, j: int) -> object:
    """Your code multiplies columns i - 1 and j - 1. It should multiply columns i and j, which
    already count from 0.
    """
    return np.column_stack([X, X[:, i - 1] * X[:, j - 1]])


@mistake("add_interaction")
def loop_variable_hides_i(X: Array, i: int, j: int) -> object:
    """Your code reuses the name i for its loop over the rows, so the column number i is lost. The
    loop should use another name.
    """
    return np.column_stack([X, [X[row, row] * X[row, j] for row in range(len(X))]])


@mistake("polynomial_features", contract=True)
def integer_powers_overflow(x: Array, degree: int) -> object:
    """Your code takes the powers while x still holds integers, so large powers overflow and come
    out wrong. It should convert x to floats before taking the powers.
    """
    return x[:, None] ** np.arange(1, degree + 1)


@mistake("polynomial_features")
def power_too_many(x: Array, degree: int) -> object:
    """Your code makes the powers 1 to degree + 1, which is one too many. It should stop at the
    power degree.
    """
    return x.astype(float)[:, None] ** np.arange(1, degree + 2)


@mistake("polynomial_features")
def bias_column_included(x: Array, degree: int) -> object:
    """Your code starts at the power 0, which adds a column of ones. It should start at the power 1,
    because the bias column is added later.
    """
    return x.astype(float)[:, None] ** np.arange(degree + 1)


@mistake("polynomial_features")
def caret_for_power(x: Array, degree: int) -> object:
    """Your code uses ^ for a power, but in Python ^ is a bitwise operation. It should use the power
    operator, which is two stars.
    """
    return np.column_stack([x ^ power for power in range(1, degree + 1)])


@mistake("polynomial_features")
def only_highest_power(x: Array, degree: int) -> object:
    """Your code returns only the highest power of x. It should return one column for each power
    from 1 to degree.
    """
    return x.astype(float) ** degree


@mistake("polynomial_features")
def highest_power_repeated(x: Array, degree: int) -> object:
    """Your code puts the highest power of x in every column. The columns should hold the powers 1,
    2 and so on, up to degree.
    """
    return np.column_stack([x.astype(float) ** degree] * degree)


@mistake("polynomial_features")
def repeated_squaring(x: Array, degree: int) -> object:
    """Your code squares each column to make the next, which gives the powers 1, 2, 4, 8. Each
    column should be just one power higher than the one before.
    """
    return x[:, None] ** 2.0 ** np.arange(degree)


@mistake("sqrt_features")
def only_root_returned(x: Array) -> object:
    """Your code returns only the square root of x. It should return two columns: x, and then its
    square root.
    """
    return np.sqrt(x)


@mistake("sqrt_features")
def half_for_root(x: Array) -> object:
    """Your code puts half of x in the second column, as happens when an exponent of 1/2 has no
    brackets. That column should be the square root of x.
    """
    return np.column_stack([x, x / 2])


@mistake("sqrt_features")
def square_for_root(x: Array) -> object:
    """Your code puts x squared in the second column. That column should be the square root of x."""
    return np.column_stack([x, x**2])


@mistake("sqrt_features")
def root_added_to_x(x: Array) -> object:
    """Your code adds x and its square root together. It should keep them apart, as two columns."""
    return x + np.sqrt(x)


@mistake("fit_polynomial")
def descent_on_raw_powers(x: Array, y: Array, degree: int, alpha: float, num_iters: int) -> object:
    """Your code works out mu and sigma, but runs gradient descent on the raw powers. It should run
    it on the z-scored powers.
    """
    X = polynomial_features(x, degree)
    _, mu, sigma = feature_norm(X)
    return _from_zeros(add_bias(X), y, alpha, num_iters), mu, sigma


@mistake("fit_polynomial")
def fit_without_bias(x: Array, y: Array, degree: int, alpha: float, num_iters: int) -> object:
    """Your code runs gradient descent with no bias column, so theta has no intercept. It should add
    the bias column after z-scoring.
    """
    X_norm, mu, sigma = feature_norm(polynomial_features(x, degree))
    return _from_zeros(X_norm, y, alpha, num_iters), mu, sigma


@mistake("fit_polynomial")
def theta_too_short(x: Array, y: Array, degree: int, alpha: float, num_iters: int) -> object:
    """Your code starts from a theta with one entry too few. It should have degree + 1 entries: one
    for the bias, and one for each power.
    """
    X_norm, mu, sigma = feature_norm(polynomial_features(x, degree))
    return gradient_descent(add_bias(X_norm), y, np.zeros(degree), alpha, num_iters)[0], mu, sigma


@mistake("fit_polynomial")
def bias_normalised(x: Array, y: Array, degree: int, alpha: float, num_iters: int) -> object:
    """Your code z-scores the bias column too, and dividing by its deviation of 0 makes theta nan.
    It should z-score the powers first, and then add the bias column.
    """
    X_norm, mu, sigma = feature_norm(add_bias(polynomial_features(x, degree)))
    return _from_zeros(X_norm, y, alpha, num_iters), mu, sigma


@mistake("fit_polynomial")
def normalised_before_powers(
    x: Array, y: Array, degree: int, alpha: float, num_iters: int
) -> object:
    """Your code z-scores x and then takes its powers. It should take the powers first and then
    z-score them, so that each has its own mu and sigma.
    """
    z, mu, sigma = feature_norm(x[:, None])
    X = polynomial_features(np.ravel(z), degree)
    return _from_zeros(add_bias(X), y, alpha, num_iters), mu, sigma


@mistake("fit_polynomial")
def fit_with_sample_deviation(
    x: Array, y: Array, degree: int, alpha: float, num_iters: int
) -> object:
    """Your code computes sigma as the sample deviation, which divides by m - 1. It should use the
    population deviation, which divides by m, as feature_norm does.
    """
    X = polynomial_features(x, degree)
    mu, sigma = X.mean(axis=0), X.std(axis=0, ddof=1)
    return _from_zeros(add_bias((X - mu) / sigma), y, alpha, num_iters), mu, sigma


@mistake("fit_polynomial")
def y_normalised(x: Array, y: Array, degree: int, alpha: float, num_iters: int) -> object:
    """Your code z-scores y as well as the powers, so theta is on the wrong scale. It should leave y
    as it is.
    """
    X_norm, mu, sigma = feature_norm(polynomial_features(x, degree))
    return _from_zeros(add_bias(X_norm), (y - y.mean()) / y.std(), alpha, num_iters), mu, sigma


@mistake("fit_polynomial")
def fit_solved_exactly(x: Array, y: Array, degree: int, alpha: float, num_iters: int) -> object:
    """Your code returns the exact least-squares theta. It should return the theta reached after
    num_iters steps of gradient descent.
    """
    X_norm, mu, sigma = feature_norm(polynomial_features(x, degree))
    return np.linalg.pinv(add_bias(X_norm)) @ y, mu, sigma


@mistake("predict_polynomial")
def powers_not_normalised(x: Array, theta: Array, mu: Array, sigma: Array) -> object:
    """Your code applies theta to the raw powers of x. It should z-score them with mu and sigma
    first, because theta was learned on z-scores.
    """
    return add_bias(polynomial_features(x, len(mu))) @ theta


@mistake("predict_polynomial")
def powers_by_own_statistics(x: Array, theta: Array, mu: Array, sigma: Array) -> object:
    """Your code z-scores the new powers with their own mean and deviation. It should use the mu and
    sigma it is given, which come from training.
    """
    return add_bias(feature_norm(polynomial_features(x, len(mu)))[0]) @ theta


@mistake("predict_polynomial")
def powers_normalised_twice(x: Array, theta: Array, mu: Array, sigma: Array) -> object:
    """Your code z-scores the powers twice, as when z-scored powers are passed to predict. It should
    z-score them once, and predict already does that.
    """
    return predict((polynomial_features(x, len(mu)) - mu) / sigma, theta, mu, sigma)


@mistake("predict_polynomial")
def degree_from_theta(x: Array, theta: Array, mu: Array, sigma: Array) -> object:
    """Your code takes the length of theta as the degree, which makes one power too many. The degree
    should be one less, because theta[0] is the bias.
    """
    return predict(polynomial_features(x, len(theta)), theta, mu, sigma)


@mistake("predict_polynomial")
def powers_of_z_score(x: Array, theta: Array, mu: Array, sigma: Array) -> object:
    """Your code z-scores x and then takes its powers. It should take the powers first and then
    z-score each one, as in training.
    """
    return add_bias(polynomial_features((x - mu[0]) / sigma[0], len(mu))) @ theta


@mistake("predict_polynomial")
def polynomial_bias_missing(x: Array, theta: Array, mu: Array, sigma: Array) -> object:
    """Your code multiplies theta by rows that have no bias column, so they are one entry too short.
    It should add the bias column after z-scoring.
    """
    return (polynomial_features(x, len(mu)) - mu) / sigma @ theta


@mistake("predict_polynomial")
def degree_always_two(x: Array, theta: Array, mu: Array, sigma: Array) -> object:
    """Your code always makes two powers of x. It should make as many powers as mu has entries."""
    return predict(polynomial_features(x, 2), theta, mu, sigma)


@mistake("choose_degree")
def scored_on_fitted_data(
    x_train: Array, y_train: Array, x_val: Array, y_val: Array, degrees: list[int]
) -> object:
    """Your code always picks the highest degree, as happens when a fit is scored on the examples it
    was fitted to. It should fit on the training set, and measure the cost on the validation set.
    """
    return max(degrees)


@mistake("choose_degree")
def position_returned(
    x_train: Array, y_train: Array, x_val: Array, y_val: Array, degrees: list[int]
) -> object:
    """Your code returns the best degree's position in the list degrees. It should return the degree
    at that position.
    """
    return np.argmin(_costs(x_train, y_train, x_val, y_val, degrees))


@mistake("choose_degree")
def position_plus_one_returned(
    x_train: Array, y_train: Array, x_val: Array, y_val: Array, degrees: list[int]
) -> object:
    """Your code returns the best degree's position plus one, which works only when degrees is 1, 2,
    3 and so on. It should return the entry of degrees at that position.
    """
    return np.argmin(_costs(x_train, y_train, x_val, y_val, degrees)) + 1


@mistake("choose_degree")
def cost_returned(
    x_train: Array, y_train: Array, x_val: Array, y_val: Array, degrees: list[int]
) -> object:
    """Your code returns the lowest validation cost. It should return the degree with that cost."""
    return _costs(x_train, y_train, x_val, y_val, degrees).min()


@mistake("choose_degree")
def always_last_degree(
    x_train: Array, y_train: Array, x_val: Array, y_val: Array, degrees: list[int]
) -> object:
    """Your code always picks the last entry of degrees, as when the best cost so far is never
    updated. It should pick the degree with the lowest validation cost.
    """
    return degrees[-1]


@mistake("choose_degree")
def degrees_without_bias(
    x_train: Array, y_train: Array, x_val: Array, y_val: Array, degrees: list[int]
) -> object:
    """Your code picks the degrees that win when the fits have no intercept. It should add the bias
    column to both the training powers and the validation powers.
    """
    costs = []
    for degree in degrees:
        X_train, X_val = polynomial_features(x_train, degree), polynomial_features(x_val, degree)
        costs.append(np.mean(_errors(X_train, y_train, X_val, y_val) ** 2))
    return degrees[np.argmin(costs)]


@mistake("choose_degree")
def validation_by_own_statistics(
    x_train: Array, y_train: Array, x_val: Array, y_val: Array, degrees: list[int]
) -> object:
    """Your code picks the degrees that win when the validation powers are z-scored with their own
    mean and deviation. It should prepare them exactly as the training powers, with the training mu
    and sigma if it scales at all.
    """
    costs = []
    for degree in degrees:
        X_train = add_bias(feature_norm(polynomial_features(x_train, degree))[0])
        X_val = add_bias(feature_norm(polynomial_features(x_val, degree))[0])
        costs.append(np.mean(_errors(X_train, y_train, X_val, y_val) ** 2))
    return degrees[np.argmin(costs)]


@mistake("choose_degree")
def fitted_on_both_sets(
    x_train: Array, y_train: Array, x_val: Array, y_val: Array, degrees: list[int]
) -> object:
    """Your code picks the degrees that win when the fits include the validation examples. It should
    fit on the training set alone.
    """
    x, y = np.append(x_train, x_val), np.append(y_train, y_val)
    return degrees[np.argmin(_costs(x, y, x_val, y_val, degrees))]


@mistake("choose_degree")
def stops_at_first_rise(
    x_train: Array, y_train: Array, x_val: Array, y_val: Array, degrees: list[int]
) -> object:
    """Your code stops trying degrees as soon as the validation cost rises. It should try them all,
    because a later degree can still be better.
    """
    costs = _costs(x_train, y_train, x_val, y_val, degrees)
    return degrees[np.argmax(np.diff(costs, append=np.inf) > 0)]
