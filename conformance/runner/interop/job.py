"""One whole interop job, from the targets' names to the report."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import asdict, dataclass, replace
from fnmatch import fnmatchcase

from conformance.errors import CannotRun
from conformance.progress import Progress, Silent
from conformance.report.document import Report, build_report
from conformance.report.findings import shown
from conformance.report.grid import Outcome
from conformance.runner.claims import Claims, misspellings
from conformance.runner.delivery import Courier
from conformance.runner.generated import generated
from conformance.runner.interop.exchange import Exchange, Field
from conformance.runner.interop.media import MEDIA
from conformance.runner.interop.parties import Party, distinct, interpreters
from conformance.runner.selection import select
from conformance.suite.engine import vectors
from conformance.suite.engine.case import Group
from conformance.suite.engine.large import collecting_seldom
from conformance.suite.engine.operation import Operation
from conformance.suite.engine.registry import large_groups
from conformance.suite.engine.shipped import SHIPPED
from conformance.targets.client import Client
from conformance.targets.target import resolve
from reference.requirement import Level

_READING = [operation for medium in MEDIA for operation in medium.reading]
_WRITING = [operation for medium in MEDIA for operation in medium.writing]
_SETTLE = "Neither program has to change. Ask the specification's authors to settle the point."


@dataclass(frozen=True)
class Settings:
    """The flags of `conformance interop`."""

    targets: Sequence[str]
    python: Sequence[str] = ()
    only: Sequence[str] = ()
    seed: int = 0
    random: int = 0
    strict: bool = False
    timeout: float | None = None
    limits: Sequence[str] = ()
    """As written after `--limit`. The caller puts them in force."""
    large: bool = True

    def command(self, whole: bool = False) -> list[str]:
        """The command for this job if `whole`, else all of it that bears on how one case ends."""
        flags = {"target": self.targets, "python": self.python, "limit": self.limits}
        flags |= {"timeout": [f"{self.timeout:g}"]} if self.timeout else {}
        flags |= {"only": self.only} if whole else {}
        flags |= {"seed": [str(self.seed)], "random": [str(self.random)]} if whole and self.random else {}
        words = [word for flag, values in flags.items() for value in values for word in (f"--{flag}", value)]
        switches = ["--strict"] * self.strict + ["--no-large"] * (whole and not self.large)
        return ["conformance", "interop", *words, *switches]


class Interop:
    def __init__(self, settings: Settings, progress: Progress | None = None) -> None:
        self.settings = settings
        self.progress = progress or Silent()
        self.parties: list[Party] = []
        self.fields: list[Field] = []
        suite = vectors.load(SHIPPED)
        refusals = {
            name: group.requirement
            for group in suite
            for name in group.unless
            if group.operation in _READING and group.requirement.level is Level.MUST
        }
        self.suite = [group for group in (*suite, *large_groups()) if group.operation in _WRITING]
        self.exchange = Exchange(settings.command(), settings.strict, refusals)

    def perform(self) -> Report:
        """Return the report. If the job cannot be done or is interrupted, its verdict is `error`."""
        try:
            self._execute()
        except CannotRun as error:
            return self._report(str(error))
        except KeyboardInterrupt:
            return self._report("The job was interrupted, so this result is incomplete.")
        return self._report()

    def visited(self, place: str) -> bool:
        return place.partition(" via ")[0] in self.exchange.visited

    def _execute(self) -> None:
        settings = self.settings
        if len(settings.targets) < 2:
            raise CannotRun("No pair to try: give two targets or more, such as yours and --target exact.")
        patterns, reading = self._filters()
        chosen = select(self.suite, patterns)
        with ExitStack() as stack:
            self._start(stack)
            self._pair_up(chosen, reading)
            work = [(each, g) for each in self.fields for g in chosen if g.operation in each.medium.writing]
            self._work_through(work)
        self._require_all_ran(patterns)

    def _filters(self) -> tuple[list[str], list[Operation]]:
        """The patterns that choose writers' cases, and the readers' operations that the others choose."""
        patterns, reading = [], set[Operation]()
        for pattern in self.settings.only:
            named = {
                each
                for each in _READING
                if fnmatchcase(each.name, pattern) or fnmatchcase(each.profile.name, pattern)
            }
            try:
                select(self.suite, [pattern])
                patterns.append(pattern)
            except CannotRun:
                if not named:
                    raise CannotRun(
                        f"--only {pattern} matches no case of a writer and no operation of a reader. "
                        "Try a profile, such as stt-writer, stt-bundle or hive-writer."
                    ) from None
                reading |= named
        return patterns, [each for each in _READING if each in reading or not reading]

    def _start(self, stack: ExitStack) -> None:
        labels, timeout = self.settings.targets, self.settings.timeout
        targets = list(map(resolve, labels, interpreters(labels, self.settings.python)))
        clients = [
            stack.enter_context(Client(replace(each, timeout=timeout or each.timeout))) for each in targets
        ]
        names = distinct(shown(each.hello.name)[:60] or each.target.label for each in clients)
        for name, label, client in zip(names, labels, clients, strict=True):
            self.parties.append(Party(name, label, Claims.of(client.hello), Courier(client)))
            for slip in misspellings(client.hello):
                self.exchange.findings.skip(f"{name}: {slip}")

    def _pair_up(self, chosen: Sequence[Group], reading: Sequence[Operation]) -> None:
        roles: dict[Party, list[str]] = {party: [] for party in self.parties}
        for medium in MEDIA:
            writing = [group.operation for group in chosen if group.operation in medium.writing]
            asked = [each for each in medium.reading if each in reading]
            if not (writing and asked):
                continue
            writers = [party for party in self.parties if party.offers(writing)]
            readers = [party for party in self.parties if party.offers(asked)]
            for verb, parties in (("writes", writers), ("reads", readers)):
                for party in parties:
                    roles[party].append(f"{verb} {medium.kind.name}s")
            if writers and readers:
                asked = [each for each in asked if any(party.offers([each]) for party in readers)]
                self.fields.append(Field(medium, writers, readers, asked))
            elif writers or readers:
                verb = "reads" if writers else "writes"
                self.exchange.findings.skip(f"The {medium.kind.name}s: no target {verb} them")
        playing = [{*each.writers, *each.readers} for each in self.fields]
        if all(len(parties) < 2 for parties in playing):
            self.fields.clear()
            told = [f"{p.name} {', '.join(does) or 'neither writes nor reads'}" for p, does in roles.items()]
            among = " among the chosen cases" if self.settings.only else ""
            raise CannotRun(
                f"No pair to try: no target reads what another writes{among} ({'; '.join(told)}). "
                "Add --target exact, which writes and reads everything."
            )
        for party in (party for party in self.parties if not any(party in each for each in playing)):
            self.exchange.findings.skip(f"The target {party.name}: it is in no pair")

    def _work_through(self, work: Sequence[tuple[Field, Group]]) -> None:
        settings, exchange = self.settings, self.exchange
        drawn = list(
            dict.fromkeys(
                (among, group.operation, writer)
                for among, group in work
                for writer in among.writers
                if settings.random and writer.claims.concern(group)
            )
        )
        if omitted := sum(len(group.cases) for _, group in work if group.large and not settings.large):
            exchange.findings.skip("Large cases, which --no-large left out", omitted)
        work = [(among, group) for among, group in work if settings.large or not group.large]
        self.progress.begin(
            "interop", sum(len(group.cases) for _, group in work) + settings.random * len(drawn)
        )
        for among, group in work:
            writers = [each for each in among.writers if each.claims.concern(group)]
            for outline in group.cases:
                with collecting_seldom():
                    case = outline.made() if writers else outline
                    for writer in writers:
                        exchange.try_case(among, writer, group, case)
                self.progress.advance(1)
        for among, operation, writer in drawn:
            for group in generated(operation, writer.claims.capabilities, settings.seed, settings.random):
                for case in group.cases:
                    exchange.try_case(among, writer, group, case)
                    self.progress.advance(1)

    def _require_all_ran(self, patterns: Sequence[str]) -> None:
        """Nothing that the user asked for may pass unseen."""
        tried = self.exchange.tried
        if self.exchange.findings.broken():
            return
        if not tried:
            raise CannotRun("No pair was tried: none of the chosen cases passed from one target to another.")
        for pattern in patterns:
            if tried.isdisjoint(group.id for group in select(self.suite, [pattern])):
                raise CannotRun(f"--only {pattern} ran nothing: no pair of targets could take its cases.")

    def _report(self, error: str | None = None) -> Report:
        settings, exchange = self.settings, self.exchange
        exchange.close(self.parties)
        names = [party.name for party in self.parties] or settings.targets
        report = build_report(
            kind="interop",
            subject={"name": ", ".join(names), "version": "", "location": settings.targets[0]},
            settings=asdict(settings),
            command=settings.command(whole=True),
            findings=exchange.findings,
            suite=vectors.digest(),
            strict=settings.strict,
            partial=bool(settings.only or not settings.large or any(p.courier.gave_up for p in self.parties)),
            error=error,
        )
        report["targets"] = [
            {"name": each.name, "version": shown(each.courier.client.hello.version), "location": each.label}
            for each in self.parties
        ]
        report["pairs"] = [
            {"data": among.medium.kind.name, "writer": writer.name, "reader": reader.name}
            | exchange.pairs[among.medium, writer, reader].form()
            for among in self.fields
            for writer in among.writers
            for reader in among.readers
        ]
        for finding in report["findings"]:
            if exchange.blamed[finding["requirement"], finding["severity"]] == {Outcome.TEXT}:
                finding["remedy"] = _SETTLE
        return report
