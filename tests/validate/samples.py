"""What every validator's samples must meet."""

import re

from conformance.report.wording import values

_NUMBER_OR_HASH = re.compile(r"-?[0-9.]+|0x[0-9a-f]+|[0-9a-f]{32,}")


def bare_numbers(findings):
    """The messages whose expected value is a number or a hash, shown without saying of what."""
    return [
        sample["message"]
        for tally in findings.tallies.values()
        for sample in tally.samples
        if sample["expected"] and any(_NUMBER_OR_HASH.fullmatch(text) for _, text in values(sample))
    ]
