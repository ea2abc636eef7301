"""One whole run, from a target's name to its report."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from conformance.catalogue import REQUIRED_PROFILE
from conformance.errors import CannotRun
from conformance.progress import Progress, Silent
from conformance.report.document import Report, build_report
from conformance.report.findings import Findings, Sample, shown
from conformance.runner.ahead import made_ahead
from conformance.runner.bulk import Bulk, in_bulk
from conformance.runner.claims import misspellings
from conformance.runner.examination import Examination
from conformance.runner.generated import generated
from conformance.runner.keeping import Keeper
from conformance.runner.second_copy import clearing
from conformance.runner.selection import candidates, given, select
from conformance.runner.verdicts import missing_from, verdict_of
from conformance.suite.engine import index, vectors
from conformance.suite.engine.case import Group
from conformance.suite.engine.index import Heading
from conformance.suite.engine.large import collecting_seldom
from conformance.suite.engine.operation import Operation
from conformance.suite.engine.profiles import PROFILES
from conformance.suite.engine.registry import large_groups
from conformance.suite.engine.shipped import SHIPPED
from conformance.targets.client import Client
from conformance.targets.log import Transcript
from conformance.targets.target import Target, resolve
from reference.address import public
from reference.limits import in_force

_SIMPLEST = "word_order"


@dataclass(frozen=True)
class Settings:
    """The flags of `conformance run`."""

    target: str
    python: str | None = None
    only: Sequence[str] = ()
    cases: Sequence[str] = ()
    seed: int = 0
    random: int = 0
    strict: bool = False
    timeout: float | None = None
    vectors: str | None = None
    limits: Sequence[str] = ()
    """As written after `--limit`. The caller puts them in force."""
    large: bool = field(default=True, kw_only=True)
    datasets: Sequence[str] = field(default=(), kw_only=True)
    """The user's own data, to be read in place of the stored cases."""

    def command(self, whole: bool = False) -> list[str]:
        """The command for this run if `whole`, else all of it that bears on how one case ends."""
        flags = [("target", self.target), ("python", self.python), ("vectors", self.vectors)]
        flags += [("timeout", f"{self.timeout:g}")] if self.timeout else []
        flags += [("limit", each) for each in self.limits]
        flags += [("dataset", public(each)) for each in self.datasets]
        if whole:
            flags += [("only", pattern) for pattern in self.only] + [("case", case) for case in self.cases]
            flags += [("seed", str(self.seed)), ("random", str(self.random))] if self.random else []
        return [
            "conformance",
            "run",
            *(word for flag, value in flags if value for word in (f"--{flag}", value)),
            *["--strict"] * self.strict,
            *["--no-large"] * (whole and not self.large),
        ]


def _ids(groups: Sequence[Group]) -> set[str]:
    return {group.id_of(case) for group in groups for case in group.cases}


class Run:
    def __init__(
        self,
        settings: Settings,
        progress: Progress | None = None,
        target: Target | None = None,
        *,
        transcript: Path | None = None,
        keep: Path | None = None,
        save: Path | None = None,
    ) -> None:
        self.settings = settings
        self.progress = progress or Silent()
        self.target = target
        self.save = save
        self.transcript = transcript
        self.keeper = Keeper(keep) if keep else None
        self.folder = Path(settings.vectors) if settings.vectors else SHIPPED
        self.suite: list[Heading] = []
        self.digest = ""
        self.foreign = False
        """Other vectors may hold any part of the suite, so they cannot show that a profile passes."""
        self.chosen: list[Group] = []
        self.examination: Examination | None = None
        self.finished: set[str] = set()
        self.interrupted = False
        self._unused: list[str] = []
        """Why, for each `--dataset` on which no case ran."""

    def perform(self) -> Report:
        """Return the report. If the run cannot be done or is interrupted, its verdict is `error`."""
        try:
            self.execute()
        except CannotRun as error:
            return self.report(str(error))
        except KeyboardInterrupt:
            self.interrupted = True
            return self.report("The run was interrupted, so this result is incomplete.")
        return self.report()

    def execute(self) -> None:
        settings = self.settings
        target = self.target or resolve(settings.target, settings.python)
        self.target = target = replace(target, timeout=settings.timeout or target.timeout)
        chosen = self._choose()
        omitted = [] if settings.large else [group for group in chosen if group.large]
        chosen = [group for group in chosen if settings.large or not group.large]
        chosen += [given(argument, number) for number, argument in enumerate(settings.cases)]
        self.chosen = chosen
        with ExitStack() as stack:
            transcript = (
                stack.enter_context(closing(Transcript(self.transcript))) if self.transcript else None
            )
            client = stack.enter_context(Client(target, transcript))
            self.examination = exam = Examination(client, settings.command(), settings.strict, self.keeper)
            exam.examples.folder = self.save
            self._note_filter(exam, [*chosen, *omitted])
            for group in filter(exam.size_of, omitted):
                why = "Large cases, which --no-large left out"
                exam.leave_out(group.operation.profile, why, exam.size_of(group))
            chosen += self._own_cases(exam)
            sizes = [exam.size_of(group) for group in chosen]
            operations = list(
                dict.fromkeys(g.operation for g, size in zip(chosen, sizes, strict=True) if size)
            )
            drawn = sum(self._size_of_generated(exam, each) for each in operations if each.has_generator)
            large: Sequence[Group] = [replace(g, cases=exam.applicable(g)) for g in chosen if g.large]
            if not settings.vectors and not settings.datasets:
                large = stack.enter_context(
                    clearing(exam, large, target, in_force())
                    if target.parallel and not transcript
                    else made_ahead(large, in_force())
                )
            stack.enter_context(exam.courier.scratch)
            self.progress.begin(client.hello.name or settings.target, sum(sizes) + drawn)
            for profile in PROFILES:
                for group in (group for group in chosen if group.operation.profile is profile):
                    if not group.large:
                        exam.examine(group, self.progress.advance)
                for operation in (each for each in operations if each.profile is profile and settings.random):
                    self._examine_generated(exam, operation)
                if not any(group.large and group.operation.profile is profile for group in chosen):
                    self.finished.add(profile.name)
            for group in large:
                with collecting_seldom():
                    exam.examine(group, self.progress.advance)
            self.finished.update(profile.name for profile in PROFILES)
        self._require_all_ran(exam, omitted)

    def _choose(self) -> list[Group]:
        """Return the groups of the suite that are asked for. The index spares loading the others."""
        settings = self.settings
        stored = not settings.datasets and (settings.only or not settings.cases)
        if not settings.vectors and (settings.only or not stored):
            self.suite, self.digest = index.headings(), vectors.digest()
            if not stored:
                return []
            found = {id(each) for pattern in settings.only for each in candidates(self.suite, pattern)}
            wanted = [each for each in self.suite if id(each) in found]
            groups = vectors.load_operations({each.operation for each in wanted if not each.module})
            # The hint for a pattern that matches nothing needs the whole suite.
            with suppress(CannotRun):
                return select(groups + index.large_groups_of(wanted), settings.only)
        groups, self.digest = vectors.load(self.folder), vectors.digest(self.folder)
        groups += self._large_groups()
        self.suite = list(map(Heading.of, groups))
        return select(groups, settings.only) if stored else []

    def _require_all_ran(self, exam: Examination, omitted: Sequence[Group]) -> None:
        """Nothing that the user asked for may pass unseen."""
        chosen = self.chosen
        # A fault that other data has shown stands, whatever became of this.
        if self._unused and not exam.findings.broken():
            more = f" No case ran on {len(self._unused) - 1} more either." if self._unused[1:] else ""
            raise CannotRun(self._unused[0] + more)
        if omitted and not chosen:
            raise CannotRun("No case ran: --only chose large cases alone, and --no-large left them out.")
        if not any(map(exam.size_of, chosen)):
            raise CannotRun(self._why_no_cases(exam, chosen))
        if exam.claims.limits and not any(score.cases for score in exam.scores.values()):
            raise CannotRun(
                "No case ran: the chosen cases are all beyond the limits that the target declares."
            )
        for pattern in self.settings.only:
            matched = [group for group in select([*chosen, *omitted], [pattern]) if group.stored]
            if not any(map(exam.size_of, matched)):
                raise CannotRun(f"--only {pattern} ran nothing. {self._why_no_cases(exam, matched)}")
            if not exam.findings.broken() and exam.judged.isdisjoint(group.id for group in matched):
                raise CannotRun(
                    f"--only {pattern} ran nothing: its cases were all left out, as listed above."
                )

    def _large_groups(self) -> list[Group]:
        """Those of an export, or else ours if it has our stored cases. Sets whether the suite is ours."""
        ours = large_groups()
        if not self.settings.vectors:
            return ours
        from conformance.suite.engine import large_vectors

        exported = large_vectors.load(self.folder)
        stored_are_ours = self.digest == vectors.digest()
        self.foreign = not stored_are_ours or bool(exported and _ids(exported) != _ids(ours))
        return exported or (ours if stored_are_ours else [])

    def _own_cases(self, exam: Examination) -> list[Group]:
        if not self.settings.datasets:
            return []
        from conformance.runner.own_data.derivation import derive

        self.progress.begin("reading the data", None)
        own = derive(self.settings.datasets, exam.claims)
        self._unused = own.unused
        for text in own.left_out + own.unused:
            exam.findings.skip(text)
        return select(own.groups, self.settings.only) if own.groups else []

    def case_filter(self) -> Callable[[str], bool]:
        """A test of whether a sample's place is one of the chosen cases."""
        chosen = _ids(self.chosen)
        return lambda place: place.partition(" via ")[0] in chosen

    def _size_of_generated(self, exam: Examination, operation: Operation) -> int:
        blocks = in_bulk(operation, self.settings.random)
        return (self.settings.random - blocks) * len(exam.claims.entries[operation.name]) + blocks

    def _examine_generated(self, exam: Examination, operation: Operation) -> None:
        seed, count = self.settings.seed, self.settings.random
        blocks = in_bulk(operation, count)
        unmade = count - blocks
        with closing(Bulk(exam, operation)) as bulk:
            # Blocks go first, so that another core can judge them while the other cases run.
            bulk.deal(seed, blocks, self.progress.advance)
            for group in generated(operation, exam.claims.capabilities, seed, unmade):
                exam.examine(group, self.progress.advance)
                unmade -= len(group.cases)
            bulk.record()
        if not operation.has_generator:
            exam.findings.skip(f"--random made no cases for {operation.name}, which has no generator")
        elif unmade:
            exam.findings.skip(f"Generated cases for {operation.name} that need other capabilities", unmade)

    def _note_filter(self, exam: Examination, chosen: Sequence[Group]) -> None:
        flags = "--dataset" if self.settings.datasets else "--only or --case"
        if self.settings.only or self.settings.cases or self.settings.datasets:
            stored = [Heading.of(group) for group in chosen if group.stored]
            for profile in PROFILES:
                whole, kept = (
                    sum(exam.claims.size_of(each) for each in headings if each.profile is profile)
                    for headings in (self.suite, stored)
                )
                if whole > kept:
                    exam.leave_out(profile, f"Cases that {flags} left out", whole - kept)

    def _why_no_cases(self, exam: Examination, chosen: Sequence[Group]) -> str:
        slips = " ".join(misspellings(exam.courier.client.hello))
        wanted = dict.fromkeys(
            each.operation.name for each in chosen if each.operation.name not in exam.claims.entries
        )
        if not wanted:
            return (
                f"No case ran: the target lacks the capabilities that the chosen cases need. {slips}".strip()
            )
        first = _SIMPLEST if _SIMPLEST in wanted else next(iter(wanted))
        return (
            f"No case ran: the target declares none of the {len(wanted)} chosen operations. "
            f"{slips or f'Start with {first}; `conformance explain {first}` describes it.'}"
        )

    def report(self, error: str | None = None) -> Report:
        exam, settings = self.examination, self.settings
        subject = {"name": settings.target, "version": "", "location": settings.target}
        verdicts = []
        silent = exam and (exam.courier.gave_up or exam.courier.never_answered)
        foreign = self.foreign
        if exam:
            exam.close()
            if foreign:
                exam.findings.skip("The cases of this release: --vectors gave others in their place")
            hello = exam.courier.client.hello
            subject |= {"name": shown(hello.name) or settings.target, "version": shown(hello.version)}
            verdicts = list(self._verdicts(exam, whole=set() if foreign else self.finished))
            for slip in misspellings(hello):
                exam.findings.skip(slip)
        report = build_report(
            kind="run",
            subject=subject,
            settings=asdict(settings) | {"datasets": list(map(public, settings.datasets))},
            command=settings.command(whole=True),
            findings=exam.findings if exam else Findings(),
            profiles=verdicts,
            suite=self.digest,
            strict=settings.strict,
            partial=bool(
                settings.only
                or settings.cases
                or settings.datasets
                or silent
                or foreign
                or not settings.large
            ),
            error=error,
        )
        # With these a reader can be told why a requirement had no case.
        tested: dict[str, set[str]] = {}
        for heading in self.suite:
            tested.setdefault(heading.requirement, set()).add(heading.operation)
        for entry in report["requirements"]:
            entry["operations"] = sorted(tested.get(entry["id"], ()))
        if exam:
            exam.shared.annotate(report)
        return report

    def _verdicts(self, exam: Examination, whole: set[str]) -> Iterator[dict[str, object]]:
        """Only the profiles in `whole` can pass."""
        assert self.target
        for profile in PROFILES:
            score, missing = exam.scores[profile], missing_from(profile, exam.claims, self.suite)
            if profile.name in self.target.required_profiles:
                exam.findings.check(REQUIRED_PROFILE)
                for name in missing:
                    message = (
                        f"conformance.toml requires the profile {profile.name}, but the target lacks {name}."
                    )
                    exam.findings.add(REQUIRED_PROFILE, Sample(f"{profile.name}: {name}", message))
                    score.failed += 1
            verdict = verdict_of(profile, score, exam.claims, missing, self.suite)
            if verdict["verdict"] == "pass" and profile.name not in whole:
                verdict["verdict"] = "partial"
            if verdict["verdict"] == "not claimed":
                exam.findings.skip(f"The profile {profile.name}: the target claims none of it")
            elif missing:
                exam.findings.skip(
                    f"Part of the profile {profile.name}: the target lacks {', '.join(missing)}"
                )
            yield verdict
