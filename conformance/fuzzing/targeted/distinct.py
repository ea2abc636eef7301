"""Tells faults apart, also where they break one requirement in the same manner.

Two failures are one fault if their messages have the same form, the oracle refuses their inputs for the same
reason, and the smallest forms of those inputs hold the same odd characters.
"""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable

from conformance import wire
from conformance.fuzzing.targeted.faults import Fault, cut_down
from conformance.fuzzing.targeted.inputs import Input
from conformance.targets.client import Client

_MOST_ALIKE = 8
"""A target that accepts anything has one fault, and not one for each character."""
_MOST_CUTS = 40


class Faults:
    def __init__(self, client: Client, valid: Iterable[Input]) -> None:
        """A character is odd if no `valid` input of the operation has it."""
        self.found: list[Fault] = []
        self._client = client
        self._usual: defaultdict[str, set[str]] = defaultdict(set)
        for given in valid:
            self._usual[given.operation.name] |= _characters(given)
        self._known: defaultdict[object, list[frozenset[str]]] = defaultdict(list)
        self._alike: Counter[object] = Counter()
        self._cuts: Counter[object] = Counter()

    def add(self, fault: Fault) -> None:
        if self._alike[fault.manner] >= _MOST_ALIKE or self._is_known(fault):
            return
        if self._odd(fault):
            if self._cuts[fault.signature] >= _MOST_CUTS:
                return
            self._cuts[fault.signature] += 1
            if self._is_known(fault := cut_down(fault, self._client)):
                return
        self._known[fault.signature].append(self._odd(fault))
        self._alike[fault.manner] += 1
        self.found.append(fault)

    def _is_known(self, fault: Fault) -> bool:
        odd = self._odd(fault)
        return any(known <= odd if known else not odd for known in self._known[fault.signature])

    def _odd(self, fault: Fault) -> frozenset[str]:
        usual = self._usual[fault.group.operation.name]
        # What is wrong with a crash or a wrong value need not be a character.
        return frozenset(_characters(fault.given) - usual if fault.refusal is not None else ())


def _characters(given: Input) -> set[str]:
    """Beyond ASCII, a character stands for its Unicode category."""
    texts = (given.arguments[name] for name, kind in given.operation.parameters.items() if kind == wire.TEXT)
    return {each if each.isascii() else unicodedata.category(each) for text in texts for each in text}
