"""mortie 1.0.0, and releases from 0.8.5 as far as they go. Without pandas, no array class."""

import mortie

NAME = "mortie"
VERSION = mortie.__version__
