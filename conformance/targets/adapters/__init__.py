"""Built-in targets, one module or package each, written like any `.py` target.

The host loads them under the target's own interpreter. Those for other people's libraries therefore
import nothing from this project except through relative imports within this package.
"""
