"""Exact verdicts at numpy speed: the oracle sees only the generated cases that a fast answer cannot settle.

A case passes unseen when the fast answer is sure and the target gives that answer. Every other case is
judged like any generated one, so the fast path can never fail a target.
"""

import base64
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, cycle, pairwise
from random import Random
from typing import Any

from conformance import wire
from conformance.runner.delivery import Answer
from conformance.runner.doubts import Doubt, Doubts, group_of
from conformance.runner.examination import Examination
from conformance.runner.limits import beyond
from conformance.suite.engine.block import Block
from conformance.suite.engine.case import Case, make_case
from conformance.suite.engine.expectation import Value
from conformance.suite.engine.operation import Operation
from conformance.targets.messages import Reply
from conformance.targets.process import Hang, Incident

ONE_BY_ONE = 1000
"""So many of the generated cases come from the operation's own generator, and go to every entry point."""
_ROWS = 4096
_BACKLOG = 16_384
"""The most doubts that wait between blocks."""


def in_bulk(operation: Operation, count: int) -> int:
    """How many of `count` generated cases are made in blocks."""
    return max(count - ONE_BY_ONE, 0) if operation.generate_block else 0


class Bulk:
    def __init__(self, exam: Examination, operation: Operation) -> None:
        self.exam, self.operation = exam, operation
        self.group = group_of(operation)
        self._columnar = exam.courier.client.hello.columns
        self._doubts = Doubts(operation)

    def deal(self, seed: int, count: int, advance: Callable[[int], None]) -> None:
        """Deal out `count` cases in blocks. The entry points take turns, so each case is sent once."""
        exam, operation = self.exam, self.operation
        entries = cycle(exam.claims.entries[operation.name])
        for (start, block), entry in zip(self._blocks(seed, count), entries, strict=False):
            rows = len(block.answers)
            # What a block demands is the same for all its rows.
            first = make_case(operation, "", block.arguments(0), Value(None))
            if why := beyond(exam.claims.limits, operation, first):
                exam.leave_out(operation.profile, why, rows)
                advance(rows)
                continue
            answered = self._examine_block(entry, block, ONE_BY_ONE + start)
            exam.findings.check(operation.requirement, count=answered)
            exam.scores[operation.profile].cases += answered
            exam.scores[operation.profile].distinct[self.group.id] += answered
            if answered < rows:
                why = f"Cases left out because {entry} kept failing to answer"
                exam.leave_out(operation.profile, why, rows - answered)
            self.record(_BACKLOG)
            advance(rows)

    def _blocks(self, seed: int, count: int) -> Iterator[tuple[int, Block]]:
        """Each with its first row. A thread draws the next while the target answers this one."""
        random, generate = Random(f"{seed}/{self.operation.name}/blocks"), self.operation.generate_block

        def draw(start: int) -> tuple[int, Block]:
            assert generate
            return start, generate(random, min(_ROWS, count - start), self.exam.claims.capabilities)

        with ThreadPoolExecutor(1) as thread:
            drawn = chain((thread.submit(draw, start) for start in range(0, count, _ROWS)), [None])
            yield from (this.result() for this, _ in pairwise(drawn) if this)

    def record(self, backlog: int = 0) -> None:
        """Record the faults among the cases dealt. This may shrink one, so the target must be idle."""
        for entry, case, judgement in self._doubts.faults(backlog):
            self.exam.record(entry, self.group, case, judgement)
        self.exam.forget_cases()

    def close(self) -> None:
        self._doubts.close()

    def _examine_block(self, entry: str, block: Block, first: int) -> int:
        """Put aside the cases that are in doubt, and return how many cases were answered."""

        def put_aside(answers: Iterable[tuple[int, Answer]]) -> None:
            self._doubts.add([Doubt(entry, first + row, block.arguments(row), each) for row, each in answers])

        courier, rows = self.exam.courier, len(block.answers)
        if not courier.willing(entry, self.group):
            return 0
        incident = None
        try:
            results = self._ask_columns(entry, block) if self._columnar else None
        except Incident as error:
            results, incident, self._columnar = None, error, False
        if results is not None:
            doubtful = ((results != block.answers) | ~block.sure).nonzero()[0].tolist()
            put_aside((row, Answer(Reply("ok", str(results[row])))) for row in doubtful)
            return rows

        answers = list(self._ask_rows(entry, block))
        fast = zip(block.answers.tolist(), block.sure.tolist(), answers, strict=False)
        put_aside(
            (row, answer)
            for row, (expected, sure, answer) in enumerate(fast)
            if not (sure and answer.reply == ("ok", str(expected)))
        )
        # A time-out may only mean that a block is too much for one request.
        explained = isinstance(incident, Hang) or any(each.reply.status == "incident" for each in answers)
        if incident and not explained:
            courier.unexplained.append((self.group, f"{incident}, on columns of {rows} cases of {entry}"))
        return len(answers)

    def _shared(self, block: Block) -> Mapping[str, Any]:
        return {
            name: wire.encode(self.operation.parameters[name], each) for name, each in block.shared.items()
        }

    def _ask_columns(self, entry: str, block: Block) -> Any:
        """Return the results as an array, or None if the target has something else to say of any case."""
        import numpy as np

        columns = {
            name: base64.b64encode(column.astype("<f8").tobytes()).decode()
            for name, column in block.columns.items()
        }
        request = {"type": "columns", "operation": entry, "shared": self._shared(block), "columns": columns}
        column = self.exam.courier.client.request(request).get("column", "")
        if column is None:
            return None
        try:
            return np.frombuffer(wire.decode(wire.BYTES, column), "<u8").reshape(len(block.answers))
        except ValueError:
            raise Incident(f'answered without a "column" of {len(block.answers)} results') from None

    def _ask_rows(self, entry: str, block: Block) -> Iterator[Answer]:
        shared = self._shared(block)
        rows = zip(*(map(repr, column.tolist()) for column in block.columns.values()), strict=True)
        # The courier does not read the expected value.
        cases = [
            Case("", {**dict(zip(block.columns, row, strict=True)), **shared}, Value(None)) for row in rows
        ]
        return self.exam.courier.deliver(entry, self.group, cases)
