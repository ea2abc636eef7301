"""Puts cases to one variant after another, over the real protocol and through the real judges."""

from dataclasses import replace

from conformance.mutants.engine.variant import Variant
from conformance.runner.examination import Examination
from conformance.suite.engine.operation import Operation
from conformance.targets.client import Client
from conformance.targets.target import Target
from mortie_stt_conformance.names import python_command

_COMMAND = python_command("conformance.mutants.engine.host")


class FaultyVariant(Exception):
    """A variant does not run, so it says nothing about the suite."""


def target_of(variant: Variant) -> Target:
    return Target(variant.name, [*_COMMAND, variant.name], timeout=30, startup_timeout=120)


class Stage(Client):
    last_catch: Operation | None = None

    def __init__(self) -> None:
        super().__init__(Target("the mutants", _COMMAND, timeout=30, startup_timeout=120))

    def examination_of(self, variant: Variant) -> Examination:
        # After a crash the process must come back as the same variant.
        self.target = replace(self.target, command=_COMMAND)
        self.hung.clear()
        reply = self.request({"type": "become", "variant": variant.name})
        if "error" in reply:
            raise FaultyVariant(reply["error"])
        self.target = target_of(variant)
        return Examination(self, ["conformance", "run", "--target", "T"])
