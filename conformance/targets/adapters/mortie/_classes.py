"""mortie's classes, or None where this installation lacks one."""

from importlib.util import find_spec
from typing import Any

import mortie

Array: Any = mortie.MortonIndexArray if find_spec("pandas") else None
# The scalar was renamed for 1.0.0, and 0.8.5 has none.
Word: Any = getattr(mortie, "MortonWord", None) or getattr(mortie.morton_index, "MortonIndexScalar", None)
