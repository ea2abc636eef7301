"""Measure the stored vectors with mutmut's mutations: `python tools/mutate.py reference/mortie/exact`.

No file is changed. Each mutation lives in a forked child, which is the target; this process is the judge.
Prints one line for each mutation that survives, and a count of outcomes. Linux only.
"""

import argparse
import ast
import gc
import importlib
import os
import re
import resource
import signal
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import groupby
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from pathlib import Path
from tempfile import TemporaryDirectory
from types import FrameType, FunctionType, ModuleType
from typing import Any, NamedTuple, cast

import libcst
import psutil
from libcst.matchers import Name, matches
from libcst.metadata import MetadataWrapper, PositionProvider
from mutmut.mutation.mutators import mutation_operators

import reference
from conformance.report.findings import Severity
from conformance.runner.delivery import Answer, Courier
from conformance.runner.judging import judge, judge_repeat
from conformance.suite.engine import vectors
from conformance.suite.engine.case import Case, Group
from conformance.suite.engine.family import stage, touches_disk
from conformance.suite.engine.registry import operations
from conformance.targets.adapters import exact
from conformance.targets.client import Client
from conformance.targets.host import Host
from conformance.targets.messages import Reply
from conformance.targets.process import Incident

ROOT = Path(reference.__file__).parents[1]
BATCH = 32
CPU_SECONDS, WALL_SECONDS, MEMORY_BYTES = 5, 120, 1 << 30
"""What a child may spend on one batch of cases."""

_WORDS = re.compile(r"\w \w")

SIGNATURES = {name: {"parameters": op.parameters, "result": op.result} for name, op in operations().items()}
HOST = Host(vars(exact), SIGNATURES)


class Mutation(NamedTuple):
    line: int
    source: str
    change: str


class Probe(NamedTuple):
    """A stored case, the lines that it executes, and what the unchanged module answers."""

    group: Group
    case: Case
    lines: frozenset[int]
    outcome: object


class _Nodes(libcst.CSTVisitor):
    def __init__(self) -> None:
        self.found: list[libcst.CSTNode] = []

    def on_visit(self, node: libcst.CSTNode) -> bool:
        self.found.append(node)
        return not isinstance(node, libcst.Annotation | libcst.Decorator)


def mutations_of(source: str) -> Iterator[Mutation]:
    """Unlike mutmut's own runner, this also reaches constants, properties and decorated functions."""
    module = libcst.parse_module(source)
    places = MetadataWrapper(module, unsafe_skip_copy=True).resolve(PositionProvider)
    header = "".join(map(module.code_for_node, module.header))
    parts = [module.code_for_node(statement) for statement in module.body]
    for index, statement in enumerate(module.body):
        statement.visit(nodes := _Nodes())
        for node in nodes.found:
            for changed in _changes(node):
                part = module.code_for_node(cast(libcst.CSTNode, statement.deep_replace(node, changed)))
                mutated = "".join([header, *parts[:index], part, *parts[index + 1 :]])
                yield Mutation(places[node].start.line, mutated, _difference(source, mutated))


def _changes(node: libcst.CSTNode) -> Iterator[libcst.CSTNode]:
    """All of mutmut's changes, but for those that only respell or blank a piece of prose."""
    for kind, _, operator in () if _is_prose(node) else mutation_operators:
        for changed in operator(node) if isinstance(node, kind) else ():
            pairs = zip(getattr(node, "args", ()), getattr(changed, "args", ()), strict=False)
            if not any(_is_prose(old.value) and matches(new.value, Name("None")) for old, new in pairs):
                yield changed


def _is_prose(node: libcst.CSTNode) -> bool:
    return isinstance(node, libcst.BaseString) and bool(_WORDS.search(libcst.Module([]).code_for_node(node)))


def _difference(old: str, new: str) -> str:
    start = _shared(old, new)
    tail = _shared(old[start:][::-1], new[start:][::-1])
    before, after = old[old.rfind("\n", 0, start) + 1 : start], old[len(old) - tail :].partition("\n")[0]
    marked = (
        f"{before[-50:]}«{old[start : len(old) - tail][:60]}→{new[start : len(new) - tail][:60]}»{after[:40]}"
    )
    return " ".join(marked.split())


def _shared(one: str, other: str) -> int:
    differing = (index for index, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differing, min(len(one), len(other)))


def install(module: ModuleType, source: str) -> None:
    """Run the source in place of the module's own, and point its importers at the new objects."""
    names, old = vars(module), dict(vars(module))
    exec(compile(source, names["__file__"], "exec"), names)
    replaced = {name: was for name, was in old.items() if names[name] is not was}
    for name, was in replaced.items():
        # Operations hold the function itself.
        if isinstance(was, FunctionType) and isinstance(now := names[name], FunctionType):
            was.__code__, was.__defaults__, was.__kwdefaults__ = (
                now.__code__,
                now.__defaults__,
                now.__kwdefaults__,
            )
    for importer in [
        vars(each) for key, each in sys.modules.items() if key.startswith(("reference", "conformance"))
    ]:
        importer.update(
            {name: names[name] for name, was in replaced.items() if importer.get(name, names) is was}
        )


class Child:
    """As much of a `Client` as the runner's courier needs."""

    def __init__(self, module: ModuleType, source: str, traced: bool = False) -> None:
        self.lines: list[frozenset[int]] = []
        """If traced, those executed by the import and then by each case."""
        self._pipe, theirs = Pipe()
        self._pid = os.fork()
        if not self._pid:
            try:
                self._pipe.close()
                _serve(theirs, module, source, traced)
            finally:
                os._exit(1)
        theirs.close()

    log = ""

    def ask(self, entry: str, items: Sequence[Mapping[str, Any]]) -> list[Reply]:
        try:
            self._pipe.send((entry, items))
            if not self._pipe.poll(WALL_SECONDS):
                raise Incident("hung")
            results, lines = self._pipe.recv()
        except (EOFError, OSError):
            raise Incident("died") from None
        self.lines += lines
        return [Reply(*result.popitem()) for result in results]

    def answers(self, group: Group, cases: Sequence[Case]) -> Iterator[Answer]:
        return Courier(cast(Client, self)).deliver(group.operation.name, group, cases)

    def close(self) -> None:
        os.kill(self._pid, signal.SIGKILL)
        os.waitpid(self._pid, 0)
        self._pipe.close()


def _serve(pipe: Connection, module: ModuleType, source: str, traced: bool) -> None:
    ceiling = psutil.Process().memory_info().vms + MEMORY_BYTES
    resource.setrlimit(resource.RLIMIT_AS, (ceiling, ceiling))
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())
    executed: set[int] = set()
    lines: list[frozenset[int]] = []

    def trace(frame: FrameType, event: str, argument: object) -> Any:
        if frame.f_code.co_filename != module.__file__:
            return None
        executed.add(frame.f_lineno)
        return trace

    def step(action: Callable[..., Any], *arguments: Any) -> Any:
        result = action(*arguments)
        lines.append(frozenset(executed))
        executed.clear()
        # A cached result would hide the lines that the next case depends on.
        for cached in [each for each in vars(module).values() if traced and hasattr(each, "cache_clear")]:
            cached.cache_clear()
        return result

    sys.settrace(trace if traced else None)
    seconds = 0 if traced else CPU_SECONDS
    signal.setitimer(signal.ITIMER_PROF, seconds)
    step(install, module, source)
    while True:
        entry, items = pipe.recv()
        signal.setitimer(signal.ITIMER_PROF, seconds)
        replies = [step(HOST.run, {"id": 0, "operation": entry, "items": [item]}) for item in items]
        pipe.send(([reply["results"][0] for reply in replies], lines))
        lines.clear()


def _outcome(answer: Answer) -> object:
    """All that a judge could tell apart, but for the wording of a refusal."""
    status, value = answer.reply
    return status, repr(value) if status == "ok" else None, answer.output, list(answer.fetches)


class Hunt:
    """The mutations of one module, against the cases that can tell them."""

    def __init__(self, path: Path, groups: Sequence[Group]) -> None:
        self.module = importlib.import_module(".".join(path.with_suffix("").parts))
        self.source = (ROOT / path).read_text()
        self.statements = [node for node in ast.walk(ast.parse(self.source)) if isinstance(node, ast.stmt)]
        self.probes: list[Probe] = []
        self.killers: defaultdict[int, list[Probe]] = defaultdict(list)
        with closing(Child(self.module, self.source, traced=True)) as child:
            for group in groups:
                outcomes = []
                for answer, case in zip(child.answers(group, group.cases), group.cases, strict=True):
                    if _fails(group, case, answer):
                        sys.exit(f"{group.id_of(case)} fails although nothing is mutated: {answer.reply}")
                    outcomes.append(_outcome(answer))
                rows = zip(group.cases, child.lines[-len(outcomes) :], outcomes, strict=True)
                self.probes += [Probe(group, *row) for row in rows]
            self.at_import = child.lines[0]
        # A child's collector would otherwise touch, and so copy, every page of this process.
        gc.freeze()

    def outcome_of(self, mutation: Mutation) -> str:
        statement = max(
            (each for each in self.statements if each.lineno <= mutation.line <= (each.end_lineno or 0)),
            key=lambda each: each.lineno,
        )
        lines = {*range(statement.lineno, (statement.end_lineno or 0) + 1)}
        # Another module may use a constant without executing a line of this one.
        probes = [each for each in self.probes if lines & self.at_import or not lines.isdisjoint(each.lines)]
        if not probes:
            return "unreached"
        killers, differs = self.killers[statement.lineno], False
        with closing(Child(self.module, mutation.source)) as child:
            for batch in (*([each] for each in killers), *_batches(probes)):
                group = batch[0].group
                for answer, probe in zip(
                    child.answers(group, [each.case for each in batch]), batch, strict=False
                ):
                    changed = _outcome(answer) != probe.outcome
                    differs |= changed
                    if changed and (_fails(group, probe.case, answer) or _varies(child, probe, answer)):
                        killers[:] = [probe, *(each for each in killers if each is not probe)]
                        return "killed"
        if differs:
            return "lawful"
        return "message" if ast.unparse(statement).startswith(("raise ", "report(")) else "same"


def _batches(probes: Sequence[Probe]) -> list[list[Probe]]:
    """The first cases of every group come before the later ones of any."""
    ranked = []
    for _, run in groupby(probes, key=lambda probe: id(probe.group)):
        cases = list(run)
        size = 1 if touches_disk(cases[0].group.operation) else BATCH
        ranked += [(start // size, cases[start : start + size]) for start in range(0, len(cases), size)]
    return [batch for _, batch in sorted(ranked, key=lambda pair: pair[0])]


def _fails(group: Group, case: Case, answer: Answer) -> bool:
    judgement = judge(group, case, answer)
    return judgement is not None and judgement.severity is not Severity.NOTE


def _varies(child: Child, probe: Probe, first: Answer) -> bool:
    repeats = child.answers(probe.group, [probe.case]) if probe.group.twice else ()
    return any(judge_repeat(probe.group, probe.case, first, second) for second in repeats)


def _distinct(groups: Sequence[Group]) -> list[Group]:
    """Leave out a case that an earlier one repeats, as the sound twins of faulty datasets do."""
    first: dict[str, Case] = {}

    def is_first(group: Group, case: Case) -> bool:
        key = repr((group.operation.name, group.twice, group.requirement.level, case.input, case.expect))
        return first.setdefault(key, case) is case

    # A group with `unless` is for targets that lack a capability, and the reference has them all.
    kept = (replace(it, cases=[case for case in it.cases if is_first(it, case)]) for it in groups)
    return [group for group in kept if group.cases and not group.unless]


def _warm_up(suite: Sequence[Group]) -> None:
    """Make the operations' late imports here, so that no child has to."""
    for group in {group.operation: group for group in suite if touches_disk(group.operation)}.values():
        with TemporaryDirectory() as scratch:
            case = group.cases[0]
            item = {**case.input, **stage(group.operation, case.datasets, Path(scratch))}
            HOST.run({"id": 0, "operation": group.operation.name, "items": [item]})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "paths", nargs="+", type=Path, help="modules or packages, from the root of the project"
    )
    parser.add_argument("--profile", action="append", help="use only this profile's cases; may be repeated")
    options = parser.parse_args()
    suite = _distinct(
        [
            each
            for each in vectors.load()
            if not options.profile or each.operation.profile.name in options.profile
        ]
    )
    _warm_up(suite)
    total: Counter[str] = Counter()
    for given in options.paths:
        for path in sorted((ROOT / given).glob("[!_]*.py")) or [ROOT / given]:
            path = path.relative_to(ROOT)
            hunt = Hunt(path, [group for group in suite if group.operation.requirement.spec == path.parts[1]])
            counts: Counter[str] = Counter()
            for mutation in mutations_of(hunt.source):
                counts[outcome := hunt.outcome_of(mutation)] += 1
                if outcome != "killed":
                    print(f"{outcome} {path}:{mutation.line} {mutation.change}", flush=True)
            print(f"# {path}: {counts.total()} mutations, {dict(counts)}", flush=True)
            total += counts
    print(f"# all: {total.total()} mutations, {dict(total)}")


if __name__ == "__main__":
    main()
