"""What is said of a faulty line, by the kind of edit that repairs it. No fix is ever given.

`{}` stands for the student's own code.
"""

UNEXPLAINED = ("expression", "crash")  # these say where, but not why
WORDS = {
    "expression": "This line does not compute what is needed here. Hold it against the docstring.",
    "crash": "The error starts on this line.",
    # Operators
    "entrywise_product": "{} multiplies entry by entry, where rows should meet columns.",
    "matrix_product": "{} is a matrix product, where entries should be multiplied one by one.",
    "entrywise_inverse": "{} takes 1 over each entry, which is not the inverse of a matrix.",
    "caret_for_power": "In Python ^ is a bitwise operation, and not a power.",
    "times_for_power": "{} multiplies, where the formula has a power.",
    "floor_division": "{} divides with //, which throws the decimals away.",
    "sign": "{} has a sign the wrong way round.",
    "operator": "{} uses the wrong arithmetic operation.",
    "brackets": "The operations in {} happen in the wrong order. Check the brackets.",
    "order": "The parts of {} are in the wrong order.",
    "extra_term": "{} has a factor or a term that does not belong.",
    "in_place": "This changes an array in place, so it stays the caller's array, of its old type.",
    "old_value_lost": "This replaces the variable's value, and so loses what it held before.",
    "adds_to_old_value": "This builds on the variable's old value, where it should replace it.",
    "double_equals": "== only compares, so this line stores nothing.",
    # Conditions
    "boundary": "{} gives the wrong answer when the two sides are equal.",
    "comparison": "{} makes the wrong comparison.",
    "opposite_test": "{} is true exactly when it should be false.",
    "and_or": "{} joins its conditions in the wrong way: must both hold, or is one enough?",
    "extra_condition": "The condition {} shuts out, or lets in, a case that it should not.",
    "missing_condition": "{} overlooks a case that the docstring names.",
    "compared_with_nan": "Nothing equals NaN, not even NaN, so {} is never true.",
    "needless_case": "This makes a special case of something that is not one.",
    "empty_input": "This line takes for granted that the input is not empty.",
    # Variables, numbers and indexes
    "wrong_variable": "{} is not the variable that is needed here.",
    "undefined_name": "{} has no value here. Check its spelling, and where it is set.",
    "never_set": "A variable is used here before anything has given it a value.",
    "outside_variable": "{} does not come from the function's arguments, as it should.",
    "number_for_variable": "{} is a fixed number, where a variable belongs.",
    "ignores_argument": "{} stands in the place of an argument, which is never used.",
    "constant": "{} is the wrong value here.",
    "starting_value": "{} is a starting value that the real values may never beat.",
    "fixed_size": "{} is a fixed size, which fits only some data.",
    "wrong_size": "{} counts the wrong thing, such as columns for rows.",
    "off_by_one": "{} is off by one. Check where the counting starts, and where it ends.",
    "wrong_index": "The index {} picks the wrong entry.",
    "missing_index": "{} is the whole array, where only a part of it belongs.",
    "extra_index": "{} takes only a part, where the whole belongs.",
    "row_for_column": "{} mixes up rows and columns.",
    "position_for_item": "{} is a position, where the item at that position is wanted.",
    "item_for_position": "{} is an item, where its position is wanted.",
    "item_for_list": "A single item is used where a list is needed.",
    "extra_item": "{} should not be there.",
    "missing_item": "{} lacks one of the results.",
    "container": "{} is not the kind of container that is asked for.",
    # Calls
    "wrong_function": "{} is not the function that does this job.",
    "missing_axis": "{} is not told to work along the right axis.",
    "wrong_axis": "{} works along the wrong axis.",
    "divisor_option": "The wrong number is divided by here. Check whether it is n or n - 1.",
    "wrong_option": "The option {} changes the result.",
    "missing_option": "{} needs an option, as its default does not suit this input.",
    "integer_array": "This array can be one of integers, which hold no fractions and can overflow.",
    "unfilled_array": "{} holds leftover numbers until each entry is set, and some never are.",
    "alias": "This makes no copy: both names are one array, so a change to one changes the other.",
    "transpose": "{} has its rows and columns the wrong way round for this step.",
    "shapes_differ": "The shape of {} does not fit what it is combined with.",
    "reshaped": "{} changes a shape that was right.",
    "digits_lost": "{} throws digits away.",
    "sign_lost": "{} throws the sign away.",
    "extra_step": "{} does something that should not be done here.",
    "several_results": "{} gives several results, and only one of them is wanted.",
    "arguments_apart": "{} gets as separate arguments what should be one.",
    "not_called": "{} is named, but never called.",
    "round_brackets": "Round brackets call a function, and {} calls something that is not one.",
    "square_brackets": "Square brackets pick an item, and {} tries that on a function.",
    "result_dropped": "This works something out, but the result is not kept.",
    "returns_nothing": "This method changes its list and returns None, which is then stored.",
    # Omissions
    "missing_factor": "A factor is missing from {}. Check what to multiply and divide by.",
    "missing_term": "{} leaves out a part of the formula.",
    "missing_power": "{} leaves out a power or a root.",
    "missing_sum": "{} is still many values, where the formula combines them.",
    "missing_step": "{} is used before a step that it needs.",
    "missing_statement": "A step is missing at this point.",
    "unfinished_figure": "The figure is handed back before it has its legend and axis labels.",
    "misplaced_title": "This text does not become the title of the panel that was just drawn.",
    "no_return": "After this, the function can end without returning its result.",
    # Loops and order
    "loop_over": "The loop runs over the wrong thing: {}.",
    "loop_control": "This leaves the loop when it should go on, or the other way round.",
    "loop_never_ends": "Nothing inside this loop moves it towards its end.",
    "changed_while_looping": "{} is changed while the loop runs over it, so items are skipped.",
    "return_in_loop": "This returns from inside the loop, before the loop has finished.",
    "inside_loop": "This runs on every pass of the loop, and should run once.",
    "outside_loop": "This runs once, after the block above it, and belongs to each pass or case.",
    "inside_branch": "This runs in only one branch, and is needed in the others too.",
    "reset_in_loop": "This is set afresh on every pass, and should stay as it was through the loop.",
    "not_reset": "This is set only once, so each pass of the loop carries on from the last.",
    "not_recomputed": "This is worked out only once, though its inputs change in the loop.",
    "not_carried_on": "The new value that is made here is not used by the next pass of the loop.",
    "search_goes_on": "The loop goes on after this match, so a later one takes its place.",
    "best_not_kept": "The value to beat is not brought up to date when a better one is found here.",
    "too_early": "This runs too early, before a line that should come first.",
    "one_at_a_time": "{} changes an entry at a time, so later entries are built on new values.",
    "extra_statement": "This statement should not be there.",
}


def words_for(kind: str, code: str = "") -> str:
    """Without the code, the words are the same for all who made this slip."""
    template = WORDS[kind]
    if code and len(code) <= 50:
        return template.format(f"`{code}`")
    for noun in ("The condition", "The index", "The option"):
        template = template.replace(noun + " {}", noun)
    return template.replace(": {}", "").format(
        "Something here" if template[0] == "{" else "something here"
    )
