"""mortie 1.0.0, and each 0.9 release as far as it goes. Its array class needs pandas."""

import mortie

NAME = "mortie"
VERSION = mortie.__version__
