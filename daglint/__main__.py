"""`python -m daglint`."""

import os
import sys

if __name__ == "__main__":
    # `-m` puts the working directory first, where the checked project's `yaml.py` would run.
    if not sys.flags.safe_path and sys.path[0] == os.getcwd():
        del sys.path[0]

    from daglint.cli import main

    main(prog_name="daglint")
