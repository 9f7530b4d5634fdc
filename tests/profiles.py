"""`HYPOTHESIS_PROFILE=long` also runs the cases that only repeat others."""

import os

IS_LONG = os.environ.get("HYPOTHESIS_PROFILE") == "long"
