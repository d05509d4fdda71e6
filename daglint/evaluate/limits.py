"""The evaluator's budgets. A step is a statement, a call, or an item handled in bulk."""

LOAD_STEPS = 400_000  # per module
RETRY_STEPS = 20_000  # granted to the statements after one that used up the module's budget
RETRIES = 5
FILE_STEPS = 1_000_000  # for a file with all that it imports, and again for all its tasks
BODY_STEPS = 20_000  # per task, callback or unreached function

CALL_DEPTH = 60
SWEEP_DEPTH = 2  # calls followed from a function that nothing reaches
SWEEP_STATEMENTS = 3  # and only into functions this short
BODY_VARIANTS = 8  # evaluations of one callable with distinct known arguments

LOAD_UNROLL = 20_000  # passes of a loop, and items of a computed list
BODY_UNROLL = 24

TEXT_LENGTH = 1_000_000
TEXT_PARTS = 400
INTEGER_BITS = 4096
OPTIONS = 12  # alternatives kept for one value
NAME_LENGTH = 300  # of the route to an unknown value
