from autograder import mistake


@mistake("with_value")
def added_not_multiplied(stock):
    """You add the count and the price. The value is their product."""
    return stock.assign(value=stock["count"] + stock["price"])
