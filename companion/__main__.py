"""`python -m companion` is the `umpi` command."""

import sys

from companion.cli.main import main

sys.exit(main())
