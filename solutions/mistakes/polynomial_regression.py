"""Known mistakes in polynomial_regression. Each docstring is what the student is told."""

import numpy as np
from linear_regression import add_bias, feature_norm, gradient_descent, predict
from polynomial_regression import polynomial_features

from autograder import mistake

Array = np.ndarray


@mistake("add_interaction")
def columns_added(X: Array, i: int, j: int) -> object:
    """Your new column is the sum of the two columns. An interaction is their product."""
    return np.column_stack([X, X[:, i] + X[:, j]])


@mistake("add_interaction")
def only_product_returned(X: Array, i: int, j: int) -> object:
    """You return only the product. Return all of X, with the product as one more column."""
    return X[:, i] * X[:, j]


@mistake("add_interaction")
def product_not_attached(X: Array, i: int, j: int) -> object:
    """You return X as it came. NumPy's joining functions make a new array, and that is the one to
    return.
    """
    return X


@mistake("add_interaction")
def product_first(X: Array, i: int, j: int) -> object:
    """Your new column comes first. It goes after all the columns of X."""
    return np.column_stack([X[:, i] * X[:, j], X])


@mistake("add_interaction")
def product_before_last(X: Array, i: int, j: int) -> object:
    """Your new column lands before the last column of X. It goes after it."""
    return np.insert(X, -1, X[:, i] * X[:, j], axis=1)


@mistake("add_interaction")
def last_column_overwritten(X: Array, i: int, j: int) -> object:
    """Your product replaces the last feature. The result should be one column wider than X."""
    return np.column_stack([X[:, :-1], X[:, i] * X[:, j]])


@mistake("add_interaction")
def other_columns_dropped(X: Array, i: int, j: int) -> object:
    """You keep only columns i and j beside their product. Keep all of X, in its own order."""
    return np.column_stack([X[:, i], X[:, j], X[:, i] * X[:, j]])


@mistake("add_interaction")
def columns_counted_from_one(X: Array, i: int, j: int) -> object:
    """You multiply the columns just before i and j. They already count from 0."""
    return np.column_stack([X, X[:, i - 1] * X[:, j - 1]])


@mistake("add_interaction")
def always_first_two_columns(X: Array, i: int, j: int) -> object:
    """You always multiply the first two columns. Use the i and j that you are given."""
    return np.column_stack([X, X[:, 0] * X[:, 1]])


@mistake("add_interaction")
def column_i_squared(X: Array, i: int, j: int) -> object:
    """You multiply column i by itself, and never use j."""
    return np.column_stack([X, X[:, i] ** 2])


@mistake("add_interaction")
def column_j_squared(X: Array, i: int, j: int) -> object:
    """You multiply column j by itself, and never use i."""
    return np.column_stack([X, X[:, j] ** 2])


@mistake("add_interaction")
def rows_multiplied(X: Array, i: int, j: int) -> object:
    """You multiply rows i and j. A single index picks a row; a feature is a column."""
    return np.column_stack([X, X[i] * X[j]])


@mistake("add_interaction")
def dot_product_of_columns(X: Array, i: int, j: int) -> object:
    """Your new column repeats one number, the dot product of the two columns. Multiply them entry
    by entry.
    """
    return np.column_stack([X, np.full(len(X), X[:, i] @ X[:, j])])


@mistake("add_interaction")
def interaction_flattened(X: Array, i: int, j: int) -> object:
    """Your result is one flat list. Without an axis, NumPy flattens the arrays before it
    joins them.
    """
    return np.append(X, X[:, i] * X[:, j])


@mistake("add_interaction")
def product_one_dimensional(X: Array, i: int, j: int) -> object:
    """Your product is 1-D and X is 2-D, so NumPy cannot join them. Give the product the shape of a
    column.
    """
    return np.hstack([X, X[:, i] * X[:, j]])


@mistake("add_interaction")
def loop_variable_hides_i(X: Array, i: int, j: int) -> object:
    """Your loop over the rows reuses the name i, so the column i that you were given is lost."""
    return np.column_stack([X, [X[row, row] * X[row, j] for row in range(len(X))]])


@mistake("polynomial_features", contract=True)
def integer_powers_overflow(x: Array, degree: int) -> object:
    """Your powers of large integers overflow, and wrap round to nonsense. Convert x to floats
    before raising it, not after.
    """
    return x[:, None] ** np.arange(1, degree + 1)


@mistake("polynomial_features")
def power_too_many(x: Array, degree: int) -> object:
    """You return one power too many. The last column should be x to the power of degree."""
    return x.astype(float)[:, None] ** np.arange(1, degree + 2)


@mistake("polynomial_features")
def power_too_many_in_integers(x: Array, degree: int) -> object:
    """You return one power too many. The last column should be x to the power of degree. Large
    integer powers overflow too: work in floats.
    """
    return x[:, None] ** np.arange(1, degree + 2)


@mistake("polynomial_features")
def power_too_few(x: Array, degree: int) -> object:
    """Your powers stop one short of degree. A range leaves out its end."""
    return x.astype(float)[:, None] ** np.arange(1, degree)


@mistake("polynomial_features")
def power_too_few_in_integers(x: Array, degree: int) -> object:
    """Your powers stop one short of degree. A range leaves out its end. Large integer powers
    overflow too: work in floats.
    """
    return x[:, None] ** np.arange(1, degree)


@mistake("polynomial_features")
def powers_from_zero(x: Array, degree: int) -> object:
    """Your powers run from 0 to degree - 1, so the first column is all ones. They should run from
    1 to degree.
    """
    return x.astype(float)[:, None] ** np.arange(degree)


@mistake("polynomial_features")
def powers_from_zero_in_integers(x: Array, degree: int) -> object:
    """Your powers run from 0 to degree - 1, so the first column is all ones. They should run from
    1 to degree. Large integer powers overflow too: work in floats.
    """
    return x[:, None] ** np.arange(degree)


@mistake("polynomial_features")
def bias_column_included(x: Array, degree: int) -> object:
    """Your first column is all ones, the power 0. Start at the power 1: the bias is added
    later.
    """
    return x.astype(float)[:, None] ** np.arange(degree + 1)


@mistake("polynomial_features")
def bias_column_included_in_integers(x: Array, degree: int) -> object:
    """Your first column is all ones, the power 0. Start at the power 1: the bias is added later.
    Large integer powers overflow too: work in floats.
    """
    return x[:, None] ** np.arange(degree + 1)


@mistake("polynomial_features")
def powers_descending(x: Array, degree: int) -> object:
    """Your columns run from the highest power down. Start with x itself."""
    return x.astype(float)[:, None] ** np.arange(degree, 0, -1)


@mistake("polynomial_features")
def powers_descending_in_integers(x: Array, degree: int) -> object:
    """Your columns run from the highest power down. Start with x itself. Large integer powers
    overflow too: work in floats.
    """
    return x[:, None] ** np.arange(degree, 0, -1)


@mistake("polynomial_features")
def multiples_for_powers(x: Array, degree: int) -> object:
    """Your columns are x, 2x, 3x and so on. In Python a power takes two stars."""
    return x[:, None] * np.arange(1, degree + 1)


@mistake("polynomial_features")
def caret_for_power(x: Array, degree: int) -> object:
    """In Python ^ is a bitwise operation, not a power. Use the power operator."""
    return np.column_stack([x ^ power for power in range(1, degree + 1)])


@mistake("polynomial_features")
def caret_on_floats(x: Array, degree: int) -> object:
    """In Python ^ is a bitwise operation, which floats do not have. Use the power operator."""
    return np.column_stack([x * 1.0 ^ power for power in range(1, degree + 1)])


@mistake("polynomial_features")
def only_highest_power(x: Array, degree: int) -> object:
    """You return only the highest power. Keep a column for each power from 1 to degree."""
    return x.astype(float) ** degree


@mistake("polynomial_features")
def highest_power_repeated(x: Array, degree: int) -> object:
    """Every column is x to the power of degree. The exponent should change from column to
    column.
    """
    return np.column_stack([x.astype(float) ** degree] * degree)


@mistake("polynomial_features")
def repeated_squaring(x: Array, degree: int) -> object:
    """Each of your columns is the square of the one before: powers 1, 2, 4, 8. Each should be just
    one power higher.
    """
    return x[:, None] ** 2.0 ** np.arange(degree)


@mistake("polynomial_features")
def powers_as_rows(x: Array, degree: int) -> object:
    """Your powers are rows. Each example is a row, and each power a column."""
    return (x.astype(float)[:, None] ** np.arange(1, degree + 1)).T


@mistake("polynomial_features")
def powers_end_to_end(x: Array, degree: int) -> object:
    """Your powers are joined end to end in one flat list. Stand them side by side, as columns."""
    return np.hstack([x.astype(float) ** power for power in range(1, degree + 1)])


@mistake("polynomial_features")
def only_first_power(x: Array, degree: int) -> object:
    """You return only x itself. Check whether your return is inside the loop."""
    return x


@mistake("sqrt_features")
def only_root_returned(x: Array) -> object:
    """You return only the square root. Keep x too, as the first column."""
    return np.sqrt(x)


@mistake("sqrt_features")
def square_for_root(x: Array) -> object:
    """Your second column is x squared. It should be the square root."""
    return np.column_stack([x, x**2])


@mistake("sqrt_features")
def half_for_root(x: Array) -> object:
    """Your second column is half of x. A power comes before a division, so a fractional exponent
    needs brackets.
    """
    return np.column_stack([x, x / 2])


@mistake("sqrt_features")
def root_exponent_floored(x: Array) -> object:
    """Your second column is all ones, the power 0. Floor division rounds a half down to 0."""
    return np.column_stack([x, x**0])


@mistake("sqrt_features")
def root_in_both_columns(x: Array) -> object:
    """Both of your columns are the square root. The first should be x itself."""
    return np.column_stack([np.sqrt(x), np.sqrt(x)])


@mistake("sqrt_features")
def root_as_row(x: Array) -> object:
    """x and its root are your two rows. They should be two columns, with a row for each
    example.
    """
    return np.array([x, np.sqrt(x)])


@mistake("sqrt_features")
def root_end_to_end(x: Array) -> object:
    """x and its root are joined end to end in one flat list. Stand them side by side, as
    columns.
    """
    return np.hstack([x, np.sqrt(x)])


@mistake("sqrt_features")
def root_with_bias(x: Array) -> object:
    """You add a column of ones. Return just the two features: the bias is added later."""
    return add_bias(np.column_stack([x, np.sqrt(x)]))


@mistake("sqrt_features")
def root_added_to_x(x: Array) -> object:
    """You add the root to x. They are two separate features, each in its own column."""
    return x + np.sqrt(x)


@mistake("sqrt_features", contract=True)
def roots_truncated(x: Array) -> object:
    """With integer input your roots lose their decimals, because they are stored in an integer
    array. Work in floats.
    """
    return np.column_stack([x, np.sqrt(x)]).astype(x.dtype)


def _from_zeros(X: Array, y: Array, alpha: float, num_iters: int) -> Array:
    return gradient_descent(X, y, np.zeros(X.shape[1]), alpha, num_iters)[0]


@mistake("fit_polynomial")
def descent_on_raw_powers(x: Array, y: Array, degree: int, alpha: float, num_iters: int) -> object:
    """Your mu and sigma are right, but the descent runs on the raw powers. Give it the z-scored
    ones.
    """
    X = polynomial_features(x, degree)
    _, mu, sigma = feature_norm(X)
    return _from_zeros(add_bias(X), y, alpha, num_iters), mu, sigma


@mistake("fit_polynomial")
def powers_never_normalised(
    x: Array, y: Array, degree: int, alpha: float, num_iters: int
) -> object:
    """You fit the raw powers, with a mu of zeros and a sigma of ones. Z-score the powers before
    the descent.
    """
    X = polynomial_features(x, degree)
    mu, sigma = np.zeros(degree), np.ones(degree)
    return _from_zeros(add_bias((X - mu) / sigma), y, alpha, num_iters), mu, sigma


@mistake("fit_polynomial")
def fit_without_bias(x: Array, y: Array, degree: int, alpha: float, num_iters: int) -> object:
    """Your theta has no intercept. Add the bias column after z-scoring."""
    X_norm, mu, sigma = feature_norm(polynomial_features(x, degree))
    return _from_zeros(X_norm, y, alpha, num_iters), mu, sigma


@mistake("fit_polynomial")
def fit_with_bias_last(x: Array, y: Array, degree: int, alpha: float, num_iters: int) -> object:
    """Your intercept is the last entry of theta. The bias column goes first."""
    X_norm, mu, sigma = feature_norm(polynomial_features(x, degree))
    return np.roll(_from_zeros(add_bias(X_norm), y, alpha, num_iters), -1), mu, sigma


@mistake("fit_polynomial")
def theta_too_short(x: Array, y: Array, degree: int, alpha: float, num_iters: int) -> object:
    """Your starting theta has one entry too few. It needs one for each power, and one for
    the bias.
    """
    X_norm, mu, sigma = feature_norm(polynomial_features(x, degree))
    return gradient_descent(add_bias(X_norm), y, np.zeros(degree), alpha, num_iters)[0], mu, sigma


@mistake("fit_polynomial")
def bias_normalised(x: Array, y: Array, degree: int, alpha: float, num_iters: int) -> object:
    """You z-score the bias column, whose deviation is 0, and that makes theta NaN. Add the bias
    after z-scoring.
    """
    X_norm, mu, sigma = feature_norm(add_bias(polynomial_features(x, degree)))
    return _from_zeros(X_norm, y, alpha, num_iters), mu, sigma


@mistake("fit_polynomial")
def normalised_before_powers(
    x: Array, y: Array, degree: int, alpha: float, num_iters: int
) -> object:
    """You z-score x and then take its powers. Take the powers first, so that each has its own mu
    and sigma.
    """
    z, mu, sigma = feature_norm(x[:, None])
    X = polynomial_features(np.ravel(z), degree)
    return _from_zeros(add_bias(X), y, alpha, num_iters), mu, sigma


@mistake("fit_polynomial")
def fit_with_sample_deviation(
    x: Array, y: Array, degree: int, alpha: float, num_iters: int
) -> object:
    """Your sigma is the sample deviation, which divides by m - 1. Use the population deviation, as
    feature_norm does.
    """
    X = polynomial_features(x, degree)
    mu, sigma = X.mean(axis=0), X.std(axis=0, ddof=1)
    return _from_zeros(add_bias((X - mu) / sigma), y, alpha, num_iters), mu, sigma


@mistake("fit_polynomial")
def fit_statistics_without_axis(
    x: Array, y: Array, degree: int, alpha: float, num_iters: int
) -> object:
    """You use one mu and one sigma for all the powers together. Each power needs its own."""
    X = polynomial_features(x, degree)
    mu, sigma = X.mean(), X.std()
    return _from_zeros(add_bias((X - mu) / sigma), y, alpha, num_iters), mu, sigma


@mistake("fit_polynomial")
def fit_scaled_by_range(x: Array, y: Array, degree: int, alpha: float, num_iters: int) -> object:
    """Your sigma is each power's range. A z-score divides by the standard deviation."""
    X = polynomial_features(x, degree)
    mu, sigma = X.mean(axis=0), np.ptp(X, axis=0)
    return _from_zeros(add_bias((X - mu) / sigma), y, alpha, num_iters), mu, sigma


@mistake("fit_polynomial")
def y_normalised(x: Array, y: Array, degree: int, alpha: float, num_iters: int) -> object:
    """You z-score y as well, so theta is on the wrong scale. Only the features are normalised."""
    X_norm, mu, sigma = feature_norm(polynomial_features(x, degree))
    return _from_zeros(add_bias(X_norm), (y - y.mean()) / y.std(), alpha, num_iters), mu, sigma


@mistake("fit_polynomial")
def fit_from_ones(x: Array, y: Array, degree: int, alpha: float, num_iters: int) -> object:
    """Your descent starts from a theta of ones. Start from zeros."""
    X_norm, mu, sigma = feature_norm(polynomial_features(x, degree))
    theta, _ = gradient_descent(add_bias(X_norm), y, np.ones(degree + 1), alpha, num_iters)
    return theta, mu, sigma


@mistake("fit_polynomial")
def fit_solved_exactly(x: Array, y: Array, degree: int, alpha: float, num_iters: int) -> object:
    """Your theta is the exact least-squares solution. This exercise wants the theta that num_iters
    steps of descent reach.
    """
    X_norm, mu, sigma = feature_norm(polynomial_features(x, degree))
    return np.linalg.pinv(add_bias(X_norm)) @ y, mu, sigma


@mistake("fit_polynomial")
def fit_degree_too_high(x: Array, y: Array, degree: int, alpha: float, num_iters: int) -> object:
    """You fit one power too many. The extra entry of theta is for the bias, not for
    another power.
    """
    X_norm, mu, sigma = feature_norm(polynomial_features(x, degree + 1))
    return _from_zeros(add_bias(X_norm), y, alpha, num_iters), mu, sigma


@mistake("fit_polynomial")
def fit_alpha_fixed(x: Array, y: Array, degree: int, alpha: float, num_iters: int) -> object:
    """Your learning rate is always 0.01. Use the alpha that you are given."""
    X_norm, mu, sigma = feature_norm(polynomial_features(x, degree))
    return _from_zeros(add_bias(X_norm), y, 0.01, num_iters), mu, sigma


@mistake("fit_polynomial")
def fit_step_too_few(x: Array, y: Array, degree: int, alpha: float, num_iters: int) -> object:
    """Your descent takes one step fewer than num_iters."""
    X_norm, mu, sigma = feature_norm(polynomial_features(x, degree))
    return _from_zeros(add_bias(X_norm), y, alpha, num_iters - 1), mu, sigma


@mistake("fit_polynomial")
def fit_step_not_averaged(x: Array, y: Array, degree: int, alpha: float, num_iters: int) -> object:
    """Your steps are m times too long: the gradient is never divided by the number of examples."""
    X_norm, mu, sigma = feature_norm(polynomial_features(x, degree))
    return _from_zeros(add_bias(X_norm), y, alpha * len(y), num_iters), mu, sigma


@mistake("fit_polynomial")
def history_left_with_theta(
    x: Array, y: Array, degree: int, alpha: float, num_iters: int
) -> object:
    """Your first result is the pair that gradient_descent returns. Unpack it, and keep
    only theta.
    """
    X_norm, mu, sigma = feature_norm(polynomial_features(x, degree))
    return gradient_descent(add_bias(X_norm), y, np.zeros(degree + 1), alpha, num_iters), mu, sigma


@mistake("fit_polynomial")
def fit_returns_only_theta(x: Array, y: Array, degree: int, alpha: float, num_iters: int) -> object:
    """You return only theta. Return mu and sigma with it: predictions need them."""
    return _from_zeros(
        add_bias(feature_norm(polynomial_features(x, degree))[0]), y, alpha, num_iters
    )


@mistake("predict_polynomial")
def powers_not_normalised(x: Array, theta: Array, mu: Array, sigma: Array) -> object:
    """You apply theta to the raw powers. It was learned on z-scores, so normalise with mu and
    sigma first.
    """
    return add_bias(polynomial_features(x, len(mu))) @ theta


@mistake("predict_polynomial")
def powers_by_own_statistics(x: Array, theta: Array, mu: Array, sigma: Array) -> object:
    """You normalise the new powers by their own mean and deviation. Use the training mu and sigma
    that you are given.
    """
    return add_bias(feature_norm(polynomial_features(x, len(mu)))[0]) @ theta


@mistake("predict_polynomial")
def powers_normalised_twice(x: Array, theta: Array, mu: Array, sigma: Array) -> object:
    """Your powers are z-scored twice. predict already normalises, so give it the raw powers."""
    return predict((polynomial_features(x, len(mu)) - mu) / sigma, theta, mu, sigma)


@mistake("predict_polynomial")
def powers_centred_only(x: Array, theta: Array, mu: Array, sigma: Array) -> object:
    """You subtract mu from the powers, but never divide by sigma."""
    return add_bias(polynomial_features(x, len(mu)) - mu) @ theta


@mistake("predict_polynomial")
def powers_scaled_only(x: Array, theta: Array, mu: Array, sigma: Array) -> object:
    """You divide the powers by sigma, but never subtract mu."""
    return add_bias(polynomial_features(x, len(mu)) / sigma) @ theta


@mistake("predict_polynomial")
def powers_missing_brackets(x: Array, theta: Array, mu: Array, sigma: Array) -> object:
    """Only mu gets divided by sigma, because division comes before subtraction. Check
    your brackets.
    """
    return add_bias(polynomial_features(x, len(mu)) - mu / sigma) @ theta


@mistake("predict_polynomial")
def powers_of_z_score(x: Array, theta: Array, mu: Array, sigma: Array) -> object:
    """You z-score x and then take its powers. Training took the powers first, and z-scored each of
    them.
    """
    return add_bias(polynomial_features((x - mu[0]) / sigma[0], len(mu))) @ theta


@mistake("predict_polynomial")
def powers_never_taken(x: Array, theta: Array, mu: Array, sigma: Array) -> object:
    """Every column is x itself: the higher powers are never made."""
    return predict(x[:, None], theta, mu, sigma)


@mistake("predict_polynomial")
def degree_from_theta(x: Array, theta: Array, mu: Array, sigma: Array) -> object:
    """You make one power too many. theta has an entry for the bias, so it is one longer than the
    degree.
    """
    return predict(polynomial_features(x, len(theta)), theta, mu, sigma)


@mistake("predict_polynomial")
def degree_always_two(x: Array, theta: Array, mu: Array, sigma: Array) -> object:
    """You always make two powers. Read the degree from the length of mu."""
    return predict(polynomial_features(x, 2), theta, mu, sigma)


@mistake("predict_polynomial")
def degree_always_three(x: Array, theta: Array, mu: Array, sigma: Array) -> object:
    """You always make three powers. Read the degree from the length of mu."""
    return predict(polynomial_features(x, 3), theta, mu, sigma)


@mistake("predict_polynomial")
def polynomial_intercept_dropped(x: Array, theta: Array, mu: Array, sigma: Array) -> object:
    """Every prediction is off by theta[0]: the intercept is left out."""
    return (polynomial_features(x, len(mu)) - mu) / sigma @ theta[1:]


@mistake("predict_polynomial")
def polynomial_bias_missing(x: Array, theta: Array, mu: Array, sigma: Array) -> object:
    """Your rows have one entry fewer than theta, because they have no bias column yet."""
    return (polynomial_features(x, len(mu)) - mu) / sigma @ theta


@mistake("predict_polynomial")
def polynomial_bias_last(x: Array, theta: Array, mu: Array, sigma: Array) -> object:
    """You treat the last entry of theta as the intercept. It is the first."""
    return (polynomial_features(x, len(mu)) - mu) / sigma @ theta[:-1] + theta[-1]


@mistake("predict_polynomial")
def prediction_powers_descending(x: Array, theta: Array, mu: Array, sigma: Array) -> object:
    """Your powers run from the highest down, but theta, mu and sigma start with x itself."""
    return predict(polynomial_features(x, len(mu))[:, ::-1], theta, mu, sigma)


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


@mistake("predict_polynomial")
def always_two_powers(x: Array, theta: Array, mu: Array, sigma: Array) -> object:
    """You always use x and its square. The degree can be anything: take it from mu."""
    return theta[0] + sum(theta[k + 1] * (x ** (k + 1.0) - mu[k]) / sigma[k] for k in range(2))


@mistake("choose_degree")
def scored_on_fitted_data(
    x_train: Array, y_train: Array, x_val: Array, y_val: Array, degrees: list[int]
) -> object:
    """You always choose the highest degree, as happens when a fit is scored on the examples it was
    fitted to. Fit on the training set, and score on the validation set.
    """
    return max(degrees)


@mistake("choose_degree")
def always_lowest_degree(
    x_train: Array, y_train: Array, x_val: Array, y_val: Array, degrees: list[int]
) -> object:
    """You always choose the lowest degree. Check that you compare the validation costs, and not
    the degrees themselves.
    """
    return min(degrees)


@mistake("choose_degree")
def always_first_degree(
    x_train: Array, y_train: Array, x_val: Array, y_val: Array, degrees: list[int]
) -> object:
    """You always choose the first degree in the list. Check that your loop can replace it, and
    that your return is outside the loop.
    """
    return degrees[0]


@mistake("choose_degree")
def always_last_degree(
    x_train: Array, y_train: Array, x_val: Array, y_val: Array, degrees: list[int]
) -> object:
    """You always choose the last degree in the list. Check that you keep the best cost so far, and
    return the degree that had it.
    """
    return degrees[-1]


@mistake("choose_degree")
def highest_cost_chosen(
    x_train: Array, y_train: Array, x_val: Array, y_val: Array, degrees: list[int]
) -> object:
    """You choose the degree with the highest validation cost. The lowest is the best."""
    return degrees[np.argmax(_costs(x_train, y_train, x_val, y_val, degrees))]


@mistake("choose_degree")
def position_returned(
    x_train: Array, y_train: Array, x_val: Array, y_val: Array, degrees: list[int]
) -> object:
    """You return the best degree's position in the list. Return the degree itself."""
    return np.argmin(_costs(x_train, y_train, x_val, y_val, degrees))


@mistake("choose_degree")
def position_plus_one_returned(
    x_train: Array, y_train: Array, x_val: Array, y_val: Array, degrees: list[int]
) -> object:
    """You return the best degree's position plus one, which is right only for the list 1, 2, 3 and
    so on. Look the degree up in the list.
    """
    return np.argmin(_costs(x_train, y_train, x_val, y_val, degrees)) + 1


@mistake("choose_degree")
def cost_returned(
    x_train: Array, y_train: Array, x_val: Array, y_val: Array, degrees: list[int]
) -> object:
    """You return the lowest validation cost. Return the degree that has it."""
    return _costs(x_train, y_train, x_val, y_val, degrees).min()


@mistake("choose_degree")
def degree_and_cost_returned(
    x_train: Array, y_train: Array, x_val: Array, y_val: Array, degrees: list[int]
) -> object:
    """You return the best degree together with its cost. Return only the degree."""
    costs = _costs(x_train, y_train, x_val, y_val, degrees)
    return degrees[np.argmin(costs)], costs.min()


@mistake("choose_degree")
def degrees_without_bias(
    x_train: Array, y_train: Array, x_val: Array, y_val: Array, degrees: list[int]
) -> object:
    """Your choices are those of fits with no intercept. Add the bias column to both sets
    of powers.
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
    """Your choices are those made when the validation powers are z-scored by their own mean and
    deviation. Prepare them exactly as the training powers were.
    """
    costs = []
    for degree in degrees:
        X_train = add_bias(feature_norm(polynomial_features(x_train, degree))[0])
        X_val = add_bias(feature_norm(polynomial_features(x_val, degree))[0])
        costs.append(np.mean(_errors(X_train, y_train, X_val, y_val) ** 2))
    return degrees[np.argmin(costs)]


@mistake("choose_degree")
def fits_one_degree_lower(
    x_train: Array, y_train: Array, x_val: Array, y_val: Array, degrees: list[int]
) -> object:
    """Your choices are those of fits with one power too few. A fit of degree d has d + 1
    parameters.
    """
    lower = [degree - 1 for degree in degrees]
    return degrees[np.argmin(_costs(x_train, y_train, x_val, y_val, lower))]


@mistake("choose_degree")
def fitted_on_both_sets(
    x_train: Array, y_train: Array, x_val: Array, y_val: Array, degrees: list[int]
) -> object:
    """Your choices are those of fits that have seen the validation examples. Fit on the training
    set alone.
    """
    x, y = np.append(x_train, x_val), np.append(y_train, y_val)
    return degrees[np.argmin(_costs(x, y, x_val, y_val, degrees))]


@mistake("choose_degree")
def scored_by_absolute_error(
    x_train: Array, y_train: Array, x_val: Array, y_val: Array, degrees: list[int]
) -> object:
    """Your choices have the lowest absolute error. The cost squares the errors."""
    errors = _errors_by_degree(x_train, y_train, x_val, y_val, degrees)
    return degrees[np.argmin(np.abs(errors).sum(axis=1))]


@mistake("choose_degree")
def scored_by_signed_error(
    x_train: Array, y_train: Array, x_val: Array, y_val: Array, degrees: list[int]
) -> object:
    """Your choices have the lowest sum of errors, in which a prediction far too low counts as
    good. The cost squares the errors.
    """
    errors = _errors_by_degree(x_train, y_train, x_val, y_val, degrees)
    return degrees[np.argmin(errors.sum(axis=1))]


@mistake("choose_degree")
def stops_at_first_rise(
    x_train: Array, y_train: Array, x_val: Array, y_val: Array, degrees: list[int]
) -> object:
    """You stop as soon as the cost rises. A later degree can still be better, so try them all."""
    costs = _costs(x_train, y_train, x_val, y_val, degrees)
    return degrees[np.argmax(np.diff(costs, append=np.inf) > 0)]
