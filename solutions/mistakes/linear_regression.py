"""Known mistakes in linear_regression. Each docstring is what the student is told."""

import numpy as np
from linear_regression import add_bias, compute_cost, compute_gradient, feature_norm

from autograder import mistake

Array = np.ndarray


@mistake("feature_norm")
def sample_deviation(X: Array) -> object:
    """Your sigma is a little too large: it is the sample deviation, which divides by m - 1. This
    exercise uses the population deviation, which divides by m.
    """
    mu, sigma = X.mean(axis=0), X.std(axis=0, ddof=1)
    return (X - mu) / sigma, mu, sigma


@mistake("feature_norm")
def statistics_without_axis(X: Array) -> object:
    """Your mu and sigma are single numbers, taken over the whole of X. Each column needs its own:
    say which axis to work along.
    """
    mu, sigma = X.mean(), X.std()
    return (X - mu) / sigma, mu, sigma


@mistake("feature_norm")
def mean_without_axis(X: Array) -> object:
    """Your mu is one mean over the whole of X. Each column needs its own, as it has for sigma."""
    mu, sigma = X.mean(), X.std(axis=0)
    return (X - mu) / sigma, mu, sigma


@mistake("feature_norm")
def deviation_without_axis(X: Array) -> object:
    """Your sigma is one deviation over the whole of X. Each column needs its own, as it
    has for mu.
    """
    mu, sigma = X.mean(axis=0), X.std()
    return (X - mu) / sigma, mu, sigma


@mistake("feature_norm")
def deviation_of_all_centred_values(X: Array) -> object:
    """Your sigma is one deviation over all the centred values. Each column needs its own, as it
    has for mu.
    """
    mu, sigma = X.mean(axis=0), (X - X.mean(axis=0)).std()
    return (X - mu) / sigma, mu, sigma


@mistake("feature_norm")
def statistics_per_row(X: Array) -> object:
    """You normalise each row. A feature is a column, so the mean and deviation run along the other
    axis.
    """
    mu, sigma = X.mean(axis=1, keepdims=True), X.std(axis=1, keepdims=True)
    return (X - mu) / sigma, mu, sigma


@mistake("feature_norm")
def statistics_along_axis_1(X: Array) -> object:
    """Your mu and sigma have one value per row, so they do not line up with the columns. Work
    along the other axis.
    """
    mu, sigma = X.mean(axis=1), X.std(axis=1)
    return (X - mu) / sigma, mu, sigma


@mistake("feature_norm")
def variance_for_deviation(X: Array) -> object:
    """Your sigma is the variance, the square of the standard deviation. A square root is
    missing.
    """
    mu, sigma = X.mean(axis=0), X.var(axis=0)
    return (X - mu) / sigma, mu, sigma


@mistake("feature_norm")
def divided_by_sigma_squared(X: Array) -> object:
    """Your mu and sigma are right, but X_norm is divided by the variance rather than by sigma."""
    mu, sigma = X.mean(axis=0), X.std(axis=0)
    return (X - mu) / sigma**2, mu, sigma


@mistake("feature_norm")
def range_for_deviation(X: Array) -> object:
    """Your sigma is each column's range, largest minus smallest. A z-score divides by the standard
    deviation.
    """
    mu, sigma = X.mean(axis=0), np.ptp(X, axis=0)
    return (X - mu) / sigma, mu, sigma


@mistake("feature_norm")
def min_max_scaling(X: Array) -> object:
    """You scale each column to run from 0 to 1. A z-score uses the mean and standard deviation,
    not the minimum and range.
    """
    mu, sigma = X.min(axis=0), np.ptp(X, axis=0)
    return (X - mu) / sigma, mu, sigma


@mistake("feature_norm")
def median_for_mean(X: Array) -> object:
    """Your mu is each column's median. A z-score centres on the mean."""
    mu, sigma = np.median(X, axis=0), X.std(axis=0)
    return (X - mu) / sigma, mu, sigma


@mistake("feature_norm")
def deviation_not_averaged(X: Array) -> object:
    """Your sigma is too large by the square root of m: the squared deviations are summed, but
    never averaged.
    """
    mu, sigma = X.mean(axis=0), X.std(axis=0) * np.sqrt(len(X))
    return (X - mu) / sigma, mu, sigma


@mistake("feature_norm")
def norm_missing_brackets(X: Array) -> object:
    """Only mu gets divided by sigma, because division comes before subtraction. Check
    your brackets.
    """
    mu, sigma = X.mean(axis=0), X.std(axis=0)
    return X - mu / sigma, mu, sigma


@mistake("feature_norm")
def centred_only(X: Array) -> object:
    """Your columns are centred, but never divided by sigma."""
    mu, sigma = X.mean(axis=0), X.std(axis=0)
    return X - mu, mu, sigma


@mistake("feature_norm")
def scaled_only(X: Array) -> object:
    """Your columns are divided by sigma, but mu is never subtracted from them."""
    mu, sigma = X.mean(axis=0), X.std(axis=0)
    return X / sigma, mu, sigma


@mistake("feature_norm")
def raw_values_returned(X: Array) -> object:
    """Your mu and sigma are right, but the first result is still the raw X. Return the normalised
    values.
    """
    mu, sigma = X.mean(axis=0), X.std(axis=0)
    return X, mu, sigma


@mistake("feature_norm")
def only_x_norm_returned(X: Array) -> object:
    """You return only X_norm. Return mu and sigma with it: predictions need them later."""
    return (X - X.mean(axis=0)) / X.std(axis=0)


@mistake("feature_norm")
def statistics_after_normalising(X: Array) -> object:
    """Your mu is all zeros and your sigma all ones, as they are after normalising. Return those of
    the raw X.
    """
    return (X - X.mean(axis=0)) / X.std(axis=0), np.zeros(X.shape[1]), np.ones(X.shape[1])


@mistake("feature_norm")
def last_column_statistics(X: Array) -> object:
    """X_norm is right, but mu and sigma are only those of the last column. Keep one of each for
    every column.
    """
    mu, sigma = X.mean(axis=0), X.std(axis=0)
    return (X - mu) / sigma, mu[-1], sigma[-1]


@mistake("feature_norm", contract=True)
def z_scores_truncated(X: Array) -> object:
    """With integer input your z-scores lose their decimals, because they are stored in an integer
    array. Work in floats.
    """
    mu, sigma = X.mean(axis=0), X.std(axis=0)
    return ((X - mu) / sigma).astype(X.dtype), mu, sigma


@mistake("feature_norm", contract=True)
def centred_values_truncated(X: Array) -> object:
    """With integer input your values lose their decimals at each step, because they are stored
    back in an integer array. Work in floats.
    """
    mu, sigma = X.mean(axis=0), X.std(axis=0)
    return ((X - mu).astype(X.dtype) / sigma).astype(X.dtype), mu, sigma


@mistake("feature_norm")
def mean_taken_after_centring(X: Array) -> object:
    """Your mu is all zeros: it is taken after X has been centred. Take it from the raw X."""
    centred = X - X.mean(axis=0)
    return centred / X.std(axis=0), centred.mean(axis=0), X.std(axis=0)


@mistake("feature_norm")
def squares_carried_over(X: Array) -> object:
    """Only your first column is right: each sigma also holds the earlier columns' squares. Start
    the total afresh for each column.
    """
    mu, sigma = X.mean(axis=0), np.sqrt(np.cumsum(X.var(axis=0)))
    return (X - mu) / sigma, mu, sigma


@mistake("feature_norm")
def deviation_taken_after_scaling(X: Array) -> object:
    """Your sigma is all ones: it is taken after X has been scaled. Take it from the raw X."""
    X_norm = (X - X.mean(axis=0)) / X.std(axis=0)
    return X_norm, X.mean(axis=0), X_norm.std(axis=0)


@mistake("feature_norm")
def divided_outside_the_root(X: Array) -> object:
    """Your sigma is too small: you divide by m after the square root. Divide before it."""
    mu, sigma = X.mean(axis=0), X.std(axis=0) / np.sqrt(len(X))
    return (X - mu) / sigma, mu, sigma


@mistake("add_bias")
def ones_last(X: Array) -> object:
    """Your column of ones comes last. It goes first, where theta[0] will multiply it."""
    return np.column_stack([X, np.ones(len(X))])


@mistake("add_bias")
def zeros_for_ones(X: Array) -> object:
    """Your new column holds zeros, which would wipe out the intercept. It should hold ones."""
    return np.column_stack([np.zeros(len(X)), X])


@mistake("add_bias")
def row_of_ones(X: Array) -> object:
    """You add a row of ones. Every example needs its own 1, so add a column."""
    return np.vstack([np.ones(X.shape[1]), X])


@mistake("add_bias")
def first_column_overwritten(X: Array) -> object:
    """Your ones replace the first feature. The result should be one column wider than X."""
    return np.column_stack([np.ones(len(X)), X[:, 1:]])


@mistake("add_bias")
def ones_in_second_place(X: Array) -> object:
    """Your ones are the second column. Positions count from 0."""
    return np.insert(X, 1, 1, axis=1)


@mistake("add_bias")
def block_of_ones(X: Array) -> object:
    """You add as many columns of ones as X has columns. Just one is needed."""
    return np.hstack([np.ones(X.shape), X])


@mistake("add_bias")
def one_added_to_values(X: Array) -> object:
    """You add 1 to every value. The ones belong in a new column, beside the features."""
    return X + 1


@mistake("add_bias")
def bias_not_attached(X: Array) -> object:
    """You return X as it came. NumPy's joining functions make a new array, and that is the one to
    return.
    """
    return X


@mistake("add_bias")
def flattened_with_one(X: Array) -> object:
    """Your result is one flat list with a single 1 in front. Without an axis, NumPy flattens the
    array first.
    """
    return np.insert(X, 0, 1)


@mistake("add_bias")
def flattened_with_ones(X: Array) -> object:
    """Your result is one flat list: the ones, then all of X. Without an axis, NumPy flattens the
    arrays first.
    """
    return np.append(np.ones(len(X)), X)


@mistake("add_bias")
def ones_one_dimensional(X: Array) -> object:
    """Your ones are 1-D and X is 2-D, so NumPy cannot join them. Give the ones the shape of a
    column.
    """
    return np.hstack([np.ones(len(X)), X])


@mistake("add_bias")
def ones_counted_by_columns(X: Array) -> object:
    """Your column of ones has one entry per column of X. It needs one per row."""
    return np.hstack([np.ones((X.shape[1], 1)), X])


@mistake("add_bias")
def ones_joined_below(X: Array) -> object:
    """You join the ones and X top to bottom, where their widths differ. Join them side by side."""
    return np.concatenate([np.ones((len(X), 1)), X])


@mistake("compute_cost")
def cost_divided_by_m(X: Array, y: Array, theta: Array) -> object:
    """Your cost is exactly twice the expected value: the sum is divided by 2m, not m."""
    return np.mean((X @ theta - y) ** 2)


@mistake("compute_cost")
def cost_not_divided(X: Array, y: Array, theta: Array) -> object:
    """Your cost is the plain sum of the squared errors. It still has to be divided by 2m."""
    return np.sum((X @ theta - y) ** 2)


@mistake("compute_cost")
def cost_only_halved(X: Array, y: Array, theta: Array) -> object:
    """Your cost is m times too large: the sum is halved, but not divided by the number of
    examples.
    """
    return np.sum((X @ theta - y) ** 2) / 2


@mistake("compute_cost")
def cost_multiplied_by_m(X: Array, y: Array, theta: Array) -> object:
    """Your sum is halved and then multiplied by m. To divide by 2m, the whole of 2m needs
    brackets.
    """
    return np.sum((X @ theta - y) ** 2) / 2 * len(y)


@mistake("compute_cost")
def cost_averaged_twice(X: Array, y: Array, theta: Array) -> object:
    """Your cost is m times too small: it is divided by m twice. A mean has already
    divided once.
    """
    return np.mean((X @ theta - y) ** 2) / (2 * len(y))


@mistake("compute_cost")
def cost_divided_by_columns(X: Array, y: Array, theta: Array) -> object:
    """You divide by twice the number of columns. m is the number of examples, which are
    the rows.
    """
    return np.sum((X @ theta - y) ** 2) / (2 * X.shape[1])


@mistake("compute_cost")
def cost_divided_by_size(X: Array, y: Array, theta: Array) -> object:
    """You divide by twice the number of entries in X. m is only the number of rows."""
    return np.sum((X @ theta - y) ** 2) / (2 * X.size)


@mistake("compute_cost")
def cost_divided_by_47(X: Array, y: Array, theta: Array) -> object:
    """Your cost takes m to be 47, as in the housing data. Read m from the arguments."""
    return np.sum((X @ theta - y) ** 2) / (2 * 47)


@mistake("compute_cost")
def errors_not_squared(X: Array, y: Array, theta: Array) -> object:
    """You add up the errors without squaring them, so positive and negative ones cancel."""
    return np.mean(X @ theta - y) / 2


@mistake("compute_cost")
def errors_doubled(X: Array, y: Array, theta: Array) -> object:
    """Your errors are doubled rather than squared, or just averaged. In Python a power takes two
    stars.
    """
    return np.mean(X @ theta - y)


@mistake("compute_cost")
def absolute_errors(X: Array, y: Array, theta: Array) -> object:
    """You add up the sizes of the errors. This cost adds up their squares."""
    return np.mean(np.abs(X @ theta - y)) / 2


@mistake("compute_cost")
def sum_squared(X: Array, y: Array, theta: Array) -> object:
    """You sum the errors and then square the total. Square each error first."""
    return np.sum(X @ theta - y) ** 2 / (2 * len(y))


@mistake("compute_cost")
def only_y_squared(X: Array, y: Array, theta: Array) -> object:
    """Only y gets squared. The square applies to the whole error: check your brackets."""
    return np.mean(X @ theta - y**2) / 2


@mistake("compute_cost")
def difference_of_squares(X: Array, y: Array, theta: Array) -> object:
    """You square the predictions and y separately. Subtract first, then square."""
    return np.mean((X @ theta) ** 2 - y**2) / 2


@mistake("compute_cost")
def norm_not_squared(X: Array, y: Array, theta: Array) -> object:
    """You use the length of the error vector, which is the square root of the sum you need."""
    return np.linalg.norm(X @ theta - y) / (2 * len(y))


@mistake("compute_cost")
def root_mean_square(X: Array, y: Array, theta: Array) -> object:
    """You return the root mean squared error. This cost takes no root, and divides by 2m."""
    return np.sqrt(np.mean((X @ theta - y) ** 2))


@mistake("compute_cost")
def cost_not_summed(X: Array, y: Array, theta: Array) -> object:
    """You return one value per example. The cost is a single number: add them up."""
    return (X @ theta - y) ** 2 / (2 * len(y))


@mistake("compute_cost")
def y_added(X: Array, y: Array, theta: Array) -> object:
    """You add y to the predictions. An error is the difference between them."""
    return np.mean((X @ theta + y) ** 2) / 2


@mistake("compute_cost")
def cost_broadcast(X: Array, y: Array, theta: Array) -> object:
    """Every prediction is compared with every y: a column of shape (m, 1) minus a 1-D array gives
    an (m, m) table. Keep both 1-D.
    """
    return np.sum(((X @ theta)[:, None] - y) ** 2) / (2 * len(y))


@mistake("compute_cost")
def cost_broadcast_mean(X: Array, y: Array, theta: Array) -> object:
    """You average over every prediction paired with every y: a column of shape (m, 1) minus a 1-D
    array gives an (m, m) table. Keep both 1-D.
    """
    return np.mean(((X @ theta)[:, None] - y) ** 2) / 2


@mistake("compute_cost")
def cost_elementwise_product(X: Array, y: Array, theta: Array) -> object:
    """You multiply X and theta entry by entry, which is what * does. A prediction needs the matrix
    product.
    """
    return np.sum((X * theta - y) ** 2) / (2 * len(y))


@mistake("compute_cost")
def cost_elementwise_against_column(X: Array, y: Array, theta: Array) -> object:
    """You compare each term of a prediction with y, because * multiplies entry by entry. A
    prediction needs the matrix product.
    """
    return np.sum((X * theta - y[:, None]) ** 2) / (2 * len(y))


@mistake("compute_cost")
def cost_theta_times_x(X: Array, y: Array, theta: Array) -> object:
    """You combine theta with the columns of X. Each example is a row, so check the order of your
    product.
    """
    return np.mean((theta @ X - y) ** 2) / 2


@mistake("compute_cost")
def cost_theta_dot_x(X: Array, y: Array, theta: Array) -> object:
    """Your dot product combines theta with the columns of X. Each example is a row, so check the
    order of its arguments.
    """
    return np.mean((np.dot(theta, X) - y) ** 2) / 2


@mistake("compute_cost")
def cost_x_transposed(X: Array, y: Array, theta: Array) -> object:
    """You transpose X before predicting, which combines theta with its columns. Each example is
    already a row.
    """
    return np.mean((X.T @ theta - y) ** 2) / 2


@mistake("compute_cost")
def cost_caret_for_power(X: Array, y: Array, theta: Array) -> object:
    """In Python ^ is a bitwise operation, not a power. Square the errors with the power
    operator.
    """
    return np.sum((X @ theta - y) ^ 2) / (2 * len(y))


@mistake("compute_cost")
def cost_of_last_example(X: Array, y: Array, theta: Array) -> object:
    """Only the last example counts. Your loop replaces the total on each pass, rather than adding
    to it.
    """
    return (X[-1] @ theta - y[-1]) ** 2 / (2 * len(y))


@mistake("compute_cost")
def cost_of_first_example(X: Array, y: Array, theta: Array) -> object:
    """Only the first example counts. Check whether your return is inside the loop."""
    return (X[0] @ theta - y[0]) ** 2 / (2 * len(y))


@mistake("compute_cost")
def cost_skips_first_example(X: Array, y: Array, theta: Array) -> object:
    """Your sum leaves out the first example. Python counts from 0."""
    return np.sum((X @ theta - y)[1:] ** 2) / (2 * len(y))


@mistake("compute_cost")
def cost_skips_last_example(X: Array, y: Array, theta: Array) -> object:
    """Your sum leaves out the last example. A range already stops one short of its end."""
    return np.sum((X @ theta - y)[:-1] ** 2) / (2 * len(y))


@mistake("compute_cost")
def cost_of_one_feature(X: Array, y: Array, theta: Array) -> object:
    """Your predictions use only theta[0] and theta[1]. X can have any number of columns."""
    return np.mean((X[:, :2] @ theta[:2] - y) ** 2) / 2


@mistake("compute_cost")
def cost_adds_bias_again(X: Array, y: Array, theta: Array) -> object:
    """You add a bias column, but X already has one, so it no longer matches theta."""
    return np.mean((add_bias(X) @ theta - y) ** 2) / 2


@mistake("compute_cost")
def cost_intercept_twice(X: Array, y: Array, theta: Array) -> object:
    """Your predictions count theta[0] twice. The bias column of X already brings it in."""
    return np.mean((X @ theta + theta[0] - y) ** 2) / 2


@mistake("compute_cost")
def cost_divided_on_every_pass(X: Array, y: Array, theta: Array) -> object:
    """You divide the total by 2m on every pass of the loop. Divide once, after it."""
    total = 0.0
    for error in X @ theta - y:
        total = (total + error**2) / (2 * len(y))
    return total


@mistake("compute_gradient")
def gradient_not_averaged(X: Array, y: Array, theta: Array) -> object:
    """Your gradient is m times too large: the sum is never divided by the number of examples."""
    return X.T @ (X @ theta - y)


@mistake("compute_gradient")
def gradient_halved(X: Array, y: Array, theta: Array) -> object:
    """Your gradient is half the expected one. The 2 in the cost's 2m cancels when the square is
    differentiated.
    """
    return X.T @ (X @ theta - y) / (2 * len(y))


@mistake("compute_gradient")
def gradient_doubled(X: Array, y: Array, theta: Array) -> object:
    """Your gradient is twice the expected one. The 2 from the square cancels against the 2 in the
    cost's 2m.
    """
    return 2 * X.T @ (X @ theta - y) / len(y)


@mistake("compute_gradient")
def gradient_averaged_twice(X: Array, y: Array, theta: Array) -> object:
    """Your gradient is m times too small: it is divided by m twice. A mean has already
    divided once.
    """
    return X.T @ (X @ theta - y) / len(y) ** 2


@mistake("compute_gradient")
def gradient_divided_by_columns(X: Array, y: Array, theta: Array) -> object:
    """You divide by the number of columns. m is the number of examples, which are the rows."""
    return X.T @ (X @ theta - y) / X.shape[1]


@mistake("compute_gradient")
def gradient_divided_by_47(X: Array, y: Array, theta: Array) -> object:
    """Your gradient takes m to be 47, as in the housing data. Read m from the arguments."""
    return X.T @ (X @ theta - y) / 47


@mistake("compute_gradient")
def gradient_sign_flipped(X: Array, y: Array, theta: Array) -> object:
    """Your gradient has the opposite sign. An error is the prediction minus y, in that order."""
    return X.T @ (y - X @ theta) / len(y)


@mistake("compute_gradient")
def gradient_is_mean_error(X: Array, y: Array, theta: Array) -> object:
    """You return the mean error, which is only the slope for the bias. Each parameter weights the
    errors by its own column of X.
    """
    return np.mean(X @ theta - y)


@mistake("compute_gradient")
def gradient_repeats_mean_error(X: Array, y: Array, theta: Array) -> object:
    """Every parameter gets the mean error as its slope. Each should weight the errors by its own
    column of X.
    """
    return np.full(len(theta), np.mean(X @ theta - y))


@mistake("compute_gradient")
def gradient_summed_to_scalar(X: Array, y: Array, theta: Array) -> object:
    """You add all the slopes into one number. Keep one per parameter: sum over the
    examples only.
    """
    return np.sum(X.T @ (X @ theta - y)) / len(y)


@mistake("compute_gradient")
def gradient_not_summed(X: Array, y: Array, theta: Array) -> object:
    """You return every example's contribution separately. Sum over the examples, to leave one
    slope per parameter.
    """
    return X.T * (X @ theta - y) / len(y)


@mistake("compute_gradient")
def gradient_summed_over_features(X: Array, y: Array, theta: Array) -> object:
    """You sum across the columns, leaving one value per example. Sum over the examples instead."""
    return X.sum(axis=1) * (X @ theta - y) / len(y)


@mistake("compute_gradient")
def gradient_without_transpose(X: Array, y: Array, theta: Array) -> object:
    """You combine the errors with the rows of X. Each slope needs a column: check which way round
    X is.
    """
    return X @ (X @ theta - y) / len(y)


@mistake("compute_gradient")
def gradient_dot_without_transpose(X: Array, y: Array, theta: Array) -> object:
    """Your dot product combines the errors with the rows of X. Each slope needs a column: check
    which way round X is.
    """
    return np.dot(X, X @ theta - y) / len(y)


@mistake("compute_gradient")
def gradient_missing_brackets(X: Array, y: Array, theta: Array) -> object:
    """Only the predictions are weighted by X, and y is subtracted afterwards. Work out the errors
    first: check your brackets.
    """
    return (X.T @ X @ theta - y) / len(y)


@mistake("compute_gradient")
def gradient_of_squared_errors(X: Array, y: Array, theta: Array) -> object:
    """You square the errors. The square belongs to the cost, and is gone from its derivative."""
    return X.T @ (X @ theta - y) ** 2 / len(y)


@mistake("compute_gradient")
def gradient_ignores_y(X: Array, y: Array, theta: Array) -> object:
    """You weight the predictions by X, but it is the errors that count: y is never subtracted."""
    return X.T @ (X @ theta) / len(y)


@mistake("compute_gradient")
def gradient_ignores_theta(X: Array, y: Array, theta: Array) -> object:
    """Your result is the gradient at zeros, whatever theta is. Make the predictions with the given
    theta.
    """
    return -X.T @ y / len(y)


@mistake("compute_gradient")
def gradient_broadcast(X: Array, y: Array, theta: Array) -> object:
    """Your result has a slope for every y: a column of shape (m, 1) minus a 1-D array gives an (m,
    m) table. Keep both 1-D.
    """
    return X.T @ ((X @ theta)[:, None] - y) / len(y)


@mistake("compute_gradient")
def gradient_broadcast_y(X: Array, y: Array, theta: Array) -> object:
    """Your result has a slope for every prediction: a 1-D array minus a column y gives an (m, m)
    table. Keep both 1-D.
    """
    return X.T @ (X @ theta - y[:, None]) / len(y)


@mistake("compute_gradient")
def gradient_elementwise_product(X: Array, y: Array, theta: Array) -> object:
    """You multiply X and theta entry by entry, which is what * does. A prediction needs the matrix
    product.
    """
    return X.T @ (X * theta - y) / len(y)


@mistake("compute_gradient")
def gradient_of_last_example(X: Array, y: Array, theta: Array) -> object:
    """Only the last example counts. Your loop replaces each slope on every pass, rather than
    adding to it.
    """
    return X[-1] * (X[-1] @ theta - y[-1]) / len(y)


@mistake("compute_gradient")
def gradient_of_first_example(X: Array, y: Array, theta: Array) -> object:
    """Only the first example counts. Check whether your return is inside the loop."""
    return X[0] * (X[0] @ theta - y[0]) / len(y)


@mistake("compute_gradient")
def gradient_skips_first_example(X: Array, y: Array, theta: Array) -> object:
    """Your sums leave out the first example. Python counts from 0."""
    return X[1:].T @ (X @ theta - y)[1:] / len(y)


@mistake("compute_gradient")
def gradient_skips_bias(X: Array, y: Array, theta: Array) -> object:
    """Your slope for theta[0] stays zero. The bias is a parameter like any other."""
    return np.append(0, X[:, 1:].T @ (X @ theta - y) / len(y))


@mistake("compute_gradient")
def gradient_of_two_parameters(X: Array, y: Array, theta: Array) -> object:
    """You return two slopes, however many parameters there are. X can have any number of
    columns.
    """
    return X[:, :2].T @ (X @ theta - y) / len(y)


def _descend(
    X: Array, y: Array, theta: Array, alpha: float | Array, steps: int
) -> tuple[Array, list[float]]:
    history = []
    for _ in range(steps):
        theta = theta - alpha * compute_gradient(X, y, theta)
        history.append(compute_cost(X, y, theta))
    return theta, history


@mistake("compute_gradient")
def slopes_carried_over(X: Array, y: Array, theta: Array) -> object:
    """Only your first slope is right: each also holds the earlier ones. Start the total afresh
    for each parameter.
    """
    return np.cumsum(X.T @ (X @ theta - y)) / len(y)


@mistake("compute_gradient")
def gradient_divided_on_every_pass(X: Array, y: Array, theta: Array) -> object:
    """You divide the totals by m on every pass over the examples. Divide once, after the loop."""
    totals = np.zeros(len(theta))
    for row, error in zip(X, X @ theta - y, strict=True):
        totals = (totals + error * row) / len(y)
    return totals


@mistake("gradient_descent")
def cost_before_update(X: Array, y: Array, theta: Array, alpha: float, num_iters: int) -> object:
    """Your theta is right, but J_history runs one step behind: it starts with the cost of the
    starting theta. Record the cost after each update.
    """
    final, history = _descend(X, y, theta, alpha, num_iters)
    return final, [compute_cost(X, y, theta), *history[:-1]]


@mistake("gradient_descent")
def starting_cost_included(
    X: Array, y: Array, theta: Array, alpha: float, num_iters: int
) -> object:
    """J_history has one entry too many: it begins with the cost before any step. Record only the
    cost after each update.
    """
    final, history = _descend(X, y, theta, alpha, num_iters)
    return final, [compute_cost(X, y, theta), *history]


@mistake("gradient_descent")
def updated_one_by_one(X: Array, y: Array, theta: Array, alpha: float, num_iters: int) -> object:
    """You update the parameters one after another, so later ones see the earlier ones' new values.
    Work out the whole gradient before changing any of theta.
    """
    theta, history = theta.astype(float), []
    for _ in range(num_iters):
        for j in range(len(theta)):
            theta[j] -= alpha * compute_gradient(X, y, theta)[j]
        history.append(compute_cost(X, y, theta))
    return theta, history


@mistake("gradient_descent")
def updated_through_alias(X: Array, y: Array, theta: Array, alpha: float, num_iters: int) -> object:
    """Your first step is right, but after it the parameters change one after another. Assigning an
    array to a second name does not copy it, so your temporary and theta become one array.
    """
    theta, history = _descend(X, y, theta, alpha, 1)
    for _ in range(num_iters - 1):
        for j in range(len(theta)):
            theta[j] -= alpha * compute_gradient(X, y, theta)[j]
        history.append(compute_cost(X, y, theta))
    return theta, history


@mistake("gradient_descent")
def start_ignored(X: Array, y: Array, theta: Array, alpha: float, num_iters: int) -> object:
    """You always start from zeros. Start from the theta that you are given."""
    return _descend(X, y, np.zeros(len(theta)), alpha, num_iters)


@mistake("gradient_descent")
def start_from_ones(X: Array, y: Array, theta: Array, alpha: float, num_iters: int) -> object:
    """You always start from ones. Start from the theta that you are given."""
    return _descend(X, y, np.ones(len(theta)), alpha, num_iters)


@mistake("gradient_descent")
def return_inside_loop(X: Array, y: Array, theta: Array, alpha: float, num_iters: int) -> object:
    """You stop after one step. Check whether your return is inside the loop."""
    return _descend(X, y, theta, alpha, 1)


@mistake("gradient_descent")
def return_inside_loop_with_zeros(
    X: Array, y: Array, theta: Array, alpha: float, num_iters: int
) -> object:
    """You stop after one step, and the rest of J_history stays zero. Check whether your return is
    inside the loop.
    """
    theta, history = _descend(X, y, theta, alpha, 1)
    return theta, history + [0.0] * (num_iters - 1)


@mistake("gradient_descent")
def step_too_few(X: Array, y: Array, theta: Array, alpha: float, num_iters: int) -> object:
    """You take one step fewer than num_iters. Check where your loop starts and stops."""
    return _descend(X, y, theta, alpha, num_iters - 1)


@mistake("gradient_descent")
def first_step_skipped(X: Array, y: Array, theta: Array, alpha: float, num_iters: int) -> object:
    """You take one step too few, and J_history[0] stays zero. Python counts from 0."""
    theta, history = _descend(X, y, theta, alpha, num_iters - 1)
    return theta, [0.0, *history]


@mistake("gradient_descent")
def last_step_skipped(X: Array, y: Array, theta: Array, alpha: float, num_iters: int) -> object:
    """You take one step too few, and the last cost stays zero. A range already stops one short of
    its end.
    """
    theta, history = _descend(X, y, theta, alpha, num_iters - 1)
    return theta, [*history, 0.0]


@mistake("gradient_descent")
def step_too_many(X: Array, y: Array, theta: Array, alpha: float, num_iters: int) -> object:
    """You take one step more than num_iters. Check where your loop starts and stops."""
    return _descend(X, y, theta, alpha, num_iters + 1)


@mistake("gradient_descent")
def steps_uphill(X: Array, y: Array, theta: Array, alpha: float, num_iters: int) -> object:
    """Your cost rises, because you step along the gradient, which points uphill. Check the sign of
    the update and of the errors.
    """
    return _descend(X, y, theta, -alpha, num_iters)


@mistake("gradient_descent")
def step_not_averaged(X: Array, y: Array, theta: Array, alpha: float, num_iters: int) -> object:
    """Your steps are m times too long: the gradient is never divided by the number of examples."""
    return _descend(X, y, theta, alpha * len(y), num_iters)


@mistake("gradient_descent")
def step_averaged_twice(X: Array, y: Array, theta: Array, alpha: float, num_iters: int) -> object:
    """Your steps are m times too short. The gradient has already been divided by m."""
    return _descend(X, y, theta, alpha / len(y), num_iters)


@mistake("gradient_descent")
def step_halved(X: Array, y: Array, theta: Array, alpha: float, num_iters: int) -> object:
    """Your steps are half as long as they should be. The gradient divides by m, not by 2m."""
    return _descend(X, y, theta, alpha / 2, num_iters)


@mistake("gradient_descent")
def step_doubled(X: Array, y: Array, theta: Array, alpha: float, num_iters: int) -> object:
    """Your steps are twice as long as they should be. The gradient of this cost has no
    factor of 2.
    """
    return _descend(X, y, theta, alpha * 2, num_iters)


@mistake("gradient_descent")
def alpha_unused(X: Array, y: Array, theta: Array, alpha: float, num_iters: int) -> object:
    """You step by the whole gradient. Scale it by the learning rate, alpha."""
    return _descend(X, y, theta, 1.0, num_iters)


@mistake("gradient_descent")
def alpha_fixed(X: Array, y: Array, theta: Array, alpha: float, num_iters: int) -> object:
    """Your learning rate is always 0.01. Use the alpha that you are given."""
    return _descend(X, y, theta, 0.01, num_iters)


@mistake("gradient_descent")
def bias_never_updated(X: Array, y: Array, theta: Array, alpha: float, num_iters: int) -> object:
    """theta[0] never moves. The bias is a parameter like any other."""
    return _descend(X, y, theta, alpha * (np.arange(len(theta)) > 0), num_iters)


@mistake("gradient_descent")
def two_parameters_updated(
    X: Array, y: Array, theta: Array, alpha: float, num_iters: int
) -> object:
    """Only theta[0] and theta[1] move. X can have any number of columns."""
    return _descend(X, y, theta, alpha * (np.arange(len(theta)) < 2), num_iters)


@mistake("gradient_descent")
def gradient_computed_once(
    X: Array, y: Array, theta: Array, alpha: float, num_iters: int
) -> object:
    """Every step reuses the gradient at the starting theta. Work it out afresh inside the loop."""
    gradient, history = compute_gradient(X, y, theta), []
    for _ in range(num_iters):
        theta = theta - alpha * gradient
        history.append(compute_cost(X, y, theta))
    return theta, history


@mistake("gradient_descent")
def steps_not_accumulated(X: Array, y: Array, theta: Array, alpha: float, num_iters: int) -> object:
    """Every step sets out from the starting theta again, so the cost never changes. Carry the new
    theta into the next step.
    """
    theta, history = _descend(X, y, theta, alpha, 1)
    return theta, history * num_iters


@mistake("gradient_descent")
def theta_never_updated(X: Array, y: Array, theta: Array, alpha: float, num_iters: int) -> object:
    """Your theta never changes, and neither does the cost. Store the result of each update."""
    return _descend(X, y, theta, 0.0, num_iters)


@mistake("gradient_descent")
def theta_replaced_by_step(
    X: Array, y: Array, theta: Array, alpha: float, num_iters: int
) -> object:
    """Each step replaces theta with the step itself. Subtract the step from the theta you have."""
    history = []
    for _ in range(num_iters):
        theta = -alpha * compute_gradient(X, y, theta)
        history.append(compute_cost(X, y, theta))
    return theta, history


@mistake("gradient_descent")
def same_step_for_all(X: Array, y: Array, theta: Array, alpha: float, num_iters: int) -> object:
    """Every parameter moves by the same amount, the sum of all the slopes. Each should follow its
    own slope.
    """
    history = []
    for _ in range(num_iters):
        theta = theta - alpha * compute_gradient(X, y, theta).sum()
        history.append(compute_cost(X, y, theta))
    return theta, history


@mistake("gradient_descent")
def starting_theta_returned(
    X: Array, y: Array, theta: Array, alpha: float, num_iters: int
) -> object:
    """J_history is right, but you return the starting theta. Return the one that the last step
    reached.
    """
    return theta, _descend(X, y, theta, alpha, num_iters)[1]


@mistake("gradient_descent")
def history_of_starting_theta(
    X: Array, y: Array, theta: Array, alpha: float, num_iters: int
) -> object:
    """Your theta is right, but every cost is that of the starting theta. Measure the cost at the
    new one.
    """
    return _descend(X, y, theta, alpha, num_iters)[0], [compute_cost(X, y, theta)] * num_iters


@mistake("gradient_descent")
def only_final_cost(X: Array, y: Array, theta: Array, alpha: float, num_iters: int) -> object:
    """Your theta is right, but you keep only the last cost. Record one on every pass of
    the loop.
    """
    theta, history = _descend(X, y, theta, alpha, num_iters)
    return theta, history[-1:]


@mistake("gradient_descent")
def only_final_cost_stored(
    X: Array, y: Array, theta: Array, alpha: float, num_iters: int
) -> object:
    """Your theta is right, but only the last entry of J_history is filled in. Record the cost
    inside the loop.
    """
    theta, history = _descend(X, y, theta, alpha, num_iters)
    return theta, [0.0] * (num_iters - 1) + history[-1:]


@mistake("gradient_descent")
def history_left_zero(X: Array, y: Array, theta: Array, alpha: float, num_iters: int) -> object:
    """Your theta is right, but J_history is all zeros. Store the cost after each update."""
    return _descend(X, y, theta, alpha, num_iters)[0], np.zeros(num_iters)


@mistake("gradient_descent")
def history_left_empty(X: Array, y: Array, theta: Array, alpha: float, num_iters: int) -> object:
    """Your theta is right, but J_history is empty. Add the cost to it after each update."""
    return _descend(X, y, theta, alpha, num_iters)[0], []


@mistake("gradient_descent")
def history_doubled(X: Array, y: Array, theta: Array, alpha: float, num_iters: int) -> object:
    """Your theta is right, but each cost is twice the expected value: the sum is divided by 2m,
    not m.
    """
    theta, history = _descend(X, y, theta, alpha, num_iters)
    return theta, 2 * np.array(history)


@mistake("gradient_descent")
def only_theta_returned(X: Array, y: Array, theta: Array, alpha: float, num_iters: int) -> object:
    """You return only theta. Return J_history with it."""
    return _descend(X, y, theta, alpha, num_iters)[0]


@mistake("gradient_descent")
def stops_early(X: Array, y: Array, theta: Array, alpha: float, num_iters: int) -> object:
    """You stop once the cost has settled. Take all num_iters steps, and record each one."""
    costs: list[float] = []
    while len(costs) < num_iters and (len(costs) < 2 or abs(costs[-2] - costs[-1]) > 1e-6):
        theta = theta - alpha * compute_gradient(X, y, theta)
        costs.append(compute_cost(X, y, theta))
    return theta, costs


@mistake("predict")
def rows_not_normalised(X: Array, theta: Array, mu: Array, sigma: Array) -> object:
    """You apply theta to the raw rows. It was learned on z-scores, so normalise with mu and sigma
    first.
    """
    return add_bias(X) @ theta


@mistake("predict")
def own_statistics(X: Array, theta: Array, mu: Array, sigma: Array) -> object:
    """You normalise the new rows by their own mean and deviation. Use the training mu and sigma
    that you are given.
    """
    return add_bias(feature_norm(X)[0]) @ theta


@mistake("predict")
def own_mean(X: Array, theta: Array, mu: Array, sigma: Array) -> object:
    """You centre the new rows on their own mean. Use the training mu that you are given."""
    return add_bias((X - X.mean(axis=0)) / sigma) @ theta


@mistake("predict")
def rows_centred_only(X: Array, theta: Array, mu: Array, sigma: Array) -> object:
    """You subtract mu from the rows, but never divide by sigma."""
    return add_bias(X - mu) @ theta


@mistake("predict")
def rows_scaled_only(X: Array, theta: Array, mu: Array, sigma: Array) -> object:
    """You divide the rows by sigma, but never subtract mu."""
    return add_bias(X / sigma) @ theta


@mistake("predict")
def predict_missing_brackets(X: Array, theta: Array, mu: Array, sigma: Array) -> object:
    """Only mu gets divided by sigma, because division comes before subtraction. Check
    your brackets.
    """
    return add_bias(X - mu / sigma) @ theta


@mistake("predict")
def multiplied_by_sigma(X: Array, theta: Array, mu: Array, sigma: Array) -> object:
    """You multiply the centred rows by sigma. A z-score divides by it."""
    return add_bias((X - mu) * sigma) @ theta


@mistake("predict")
def normalisation_reversed(X: Array, theta: Array, mu: Array, sigma: Array) -> object:
    """You multiply by sigma and add mu, which turns z-scores into raw values. These rows need to
    go the other way.
    """
    return add_bias(X * sigma + mu) @ theta


@mistake("predict")
def mu_added(X: Array, theta: Array, mu: Array, sigma: Array) -> object:
    """You add mu to the rows. Centring subtracts it."""
    return add_bias((X + mu) / sigma) @ theta


@mistake("predict")
def mu_and_sigma_swapped(X: Array, theta: Array, mu: Array, sigma: Array) -> object:
    """You subtract sigma and divide by mu: the two have changed places."""
    return add_bias((X - sigma) / mu) @ theta


@mistake("predict")
def rows_divided_by_variance(X: Array, theta: Array, mu: Array, sigma: Array) -> object:
    """You divide by the square of sigma. A z-score divides by sigma itself."""
    return add_bias((X - mu) / sigma**2) @ theta


@mistake("predict")
def intercept_dropped(X: Array, theta: Array, mu: Array, sigma: Array) -> object:
    """Every prediction is off by theta[0]: the intercept is left out."""
    return (X - mu) / sigma @ theta[1:]


@mistake("predict")
def bias_column_missing(X: Array, theta: Array, mu: Array, sigma: Array) -> object:
    """Your rows have one entry fewer than theta, because they have no bias column yet."""
    return (X - mu) / sigma @ theta


@mistake("predict")
def bias_column_missing_in_dot(X: Array, theta: Array, mu: Array, sigma: Array) -> object:
    """Your dot product fails because the rows have one entry fewer than theta: they have no bias
    column yet.
    """
    return np.dot((X - mu) / sigma, theta)


@mistake("predict")
def bias_column_last(X: Array, theta: Array, mu: Array, sigma: Array) -> object:
    """You treat the last entry of theta as the intercept. It is the first."""
    return (X - mu) / sigma @ theta[:-1] + theta[-1]


@mistake("predict")
def bias_before_normalising(X: Array, theta: Array, mu: Array, sigma: Array) -> object:
    """You add the bias column before normalising, so the rows no longer match mu and sigma.
    Normalise first.
    """
    return (add_bias(X) - mu) / sigma @ theta


@mistake("predict")
def terms_not_summed(X: Array, theta: Array, mu: Array, sigma: Array) -> object:
    """You return every term of each prediction, because * multiplies entry by entry. A prediction
    needs the matrix product.
    """
    return add_bias((X - mu) / sigma) * theta


@mistake("predict")
def predictions_summed(X: Array, theta: Array, mu: Array, sigma: Array) -> object:
    """You add all the predictions into one number. Return one for each row."""
    return np.sum(add_bias((X - mu) / sigma) @ theta)


@mistake("predict")
def first_row_only(X: Array, theta: Array, mu: Array, sigma: Array) -> object:
    """You return only the first row's prediction. Return one for each row."""
    return (add_bias((X - mu) / sigma) @ theta)[0]


@mistake("predict", contract=True)
def rows_truncated(X: Array, theta: Array, mu: Array, sigma: Array) -> object:
    """With integer rows your z-scores lose their decimals, because they are stored in an integer
    array. Work in floats.
    """
    return add_bias(((X - mu) / sigma).astype(X.dtype)) @ theta


@mistake("predict")
def prediction_scaled_back(X: Array, theta: Array, mu: Array, sigma: Array) -> object:
    """You undo a z-score on the prediction. Only X was normalised: y kept its own units."""
    return add_bias((X - mu) / sigma) @ theta * sigma[0] + mu[0]


@mistake("normal_eqn")
def inverse_missing(X: Array, y: Array) -> object:
    """You multiply by XᵀX. To get theta by itself, that product has to be undone: solve the
    system, or invert it.
    """
    return X.T @ X @ X.T @ y


@mistake("normal_eqn")
def elementwise_inverse(X: Array, y: Array) -> object:
    """You take one over each entry of XᵀX, as a power of -1 does on an array. That is not the
    inverse of the matrix.
    """
    return 1 / (X.T @ X) @ X.T @ y


@mistake("normal_eqn")
def elementwise_division(X: Array, y: Array) -> object:
    """You divide Xᵀy by XᵀX entry by entry. Matrices cannot be divided that way: solve
    the system.
    """
    return X.T @ y / (X.T @ X)


@mistake("normal_eqn")
def elementwise_last_product(X: Array, y: Array) -> object:
    """You multiply the inverse and Xᵀy entry by entry, which is what * does. Use the
    matrix product.
    """
    return np.linalg.inv(X.T @ X) * (X.T @ y)


@mistake("normal_eqn")
def elementwise_gram(X: Array, y: Array) -> object:
    """You multiply Xᵀ and X entry by entry, which is what * does. Use the matrix product."""
    return np.linalg.pinv(X.T * X) @ X.T @ y


@mistake("normal_eqn")
def x_itself_inverted(X: Array, y: Array) -> object:
    """You invert or solve with X itself, which works only when X is square. XᵀX is always
    square.
    """
    return np.linalg.inv(X) @ y


@mistake("normal_eqn")
def right_side_not_transposed(X: Array, y: Array) -> object:
    """Your right-hand side is y alone, which has one entry per example. It should be Xᵀy."""
    return np.linalg.inv(X.T @ X) @ y


@mistake("normal_eqn")
def last_transpose_missing(X: Array, y: Array) -> object:
    """You multiply the inverse by X where Xᵀ is needed, so the shapes do not line up."""
    return np.linalg.inv(X.T @ X) @ X @ y


@mistake("normal_eqn")
def y_never_used(X: Array, y: Array) -> object:
    """You return the matrix that turns y into theta. It has yet to be multiplied by y."""
    return np.linalg.inv(X.T @ X) @ X.T


@mistake("normal_eqn")
def equation_adds_bias_again(X: Array, y: Array) -> object:
    """Your theta has one entry too many: you add a bias column, but X already has one."""
    return np.linalg.pinv(add_bias(X), 1e-10) @ y


@mistake("normal_eqn")
def equation_drops_bias(X: Array, y: Array) -> object:
    """Your theta has no intercept: you leave out the first column of X. Use all of it."""
    return np.linalg.pinv(X[:, 1:]) @ y


@mistake("normal_eqn")
def equation_normalises(X: Array, y: Array) -> object:
    """Your theta fits z-scored features. The normal equation needs no scaling: use X as it is."""
    return np.linalg.pinv(add_bias(feature_norm(X[:, 1:])[0])) @ y


@mistake("normal_eqn")
def theta_divided_by_m(X: Array, y: Array) -> object:
    """Your theta is m times too small. The normal equation has no m in it."""
    return np.linalg.pinv(X) @ y / len(y)


@mistake("normal_eqn")
def fitted_values_returned(X: Array, y: Array) -> object:
    """You return the model's predictions for X. Return theta itself."""
    return X @ np.linalg.pinv(X) @ y
