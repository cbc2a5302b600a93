"""What Python's and NumPy's commonest errors mean, in a beginner's words."""

import re

# id: (a pattern for "Kind: message", what to tell the student)
MEANINGS = {
    "shapes_differ": (
        r"could not be broadcast|could not broadcast",
        "Two arrays are combined entry by entry, but their shapes differ. Print both shapes.",
    ),
    "product_shapes": (
        r"matmul: Input operand|shapes .* not aligned",
        "In a matrix product the first array needs as many columns as the second has rows. "
        "Print both shapes, then check the order and the transposes.",
    ),
    "join_shapes": (
        r"all (the )?input array",
        "The arrays that you join have shapes that do not fit together. Print each shape.",
    ),
    "assigned_past_end": (
        r"list assignment index out of range",
        "You assign to a position that the list does not have yet. A list grows by append.",
    ),
    "missing_axis_length": (
        r"IndexError: tuple index out of range",
        "A tuple is asked for an item that it does not have. A vector's shape has only one.",
    ),
    "index_past_end": (
        r"IndexError: (index \d+ is out of bounds|list index out of range)",
        "An index runs past the end. Check which length it counts up to, and that it starts at 0.",
    ),
    "list_for_array": (
        r"can't multiply sequence|can only concatenate list|operand type\(s\).*'list'",
        "You do arithmetic on a list. That needs a NumPy array.",
    ),
    "raise_for_return": (
        r"exceptions must derive from",
        "You wrote raise, which reports an error. A result is handed back with return.",
    ),
    "value_called": (
        r"(int|float|ndarray|list|tuple|Series|DataFrame)\d*' object is not callable",
        "Round brackets after a value call it. Look for a missing *, or for ( ) in place of [ ].",
    ),
    "unpacked_wrongly": (
        r"values to unpack|cannot unpack",
        "The names on the left of an = are not as many as the values on its right.",
    ),
    "used_before_set": (
        r"^UnboundLocalError",
        "A variable is used before it has been given a value.",
    ),
    "array_as_condition": (
        r"truth value of an? (array|Series|DataFrame)",
        "A whole array is used where one yes or no is needed, as in an if, a min or a max.",
    ),
    "too_many_axes": (
        r"too many indices|axis \d+ is out of bounds",
        "An array is used as if it had more axes than it has. Print its shape.",
    ),
    "reshape_size": (
        r"cannot reshape array",
        "A reshape asks for more or fewer values than the array has. Take sizes from its shape.",
    ),
    "vector_for_number": (
        r"setting an array element with a sequence",
        "Several values are stored where one number goes. Print the shape of what you store.",
    ),
    "index_not_integer": (
        r"cannot be interpreted as an integer|indices must be integers|only integers, slices",
        "Something that is not a whole number is used as an index, a size or a count.",
    ),
    "number_for_sequence": (
        r"(int|float)\d*' object is not (iterable|subscriptable)|invalid index to scalar",
        "A single number is looped over or indexed, as if it were a list.",
    ),
    "wrong_arguments": (
        r"multiple values for|positional arguments?|unexpected keyword|as a data type",
        "A function is given arguments that it does not take. Check its name, and their "
        "number and order. In NumPy, a shape or the arrays to join go in one tuple.",
    ),
    "no_such_attribute": (
        r"^AttributeError",
        "You ask a value for something that its type does not have. Check the spelling, "
        "and print the value's type.",
    ),
    "scalar_function_on_array": (
        r"arrays can be converted to Python scalars",
        "An array is given to something that takes one number, such as float or a math function.",
    ),
}


def meaning_of(kind: str, message: str) -> tuple[str, str] | None:
    error = f"{kind}: {message[:500]}"
    found = (name for name, (pattern, _) in MEANINGS.items() if re.search(pattern, error))
    return next(((name, MEANINGS[name][1]) for name in found), None)
