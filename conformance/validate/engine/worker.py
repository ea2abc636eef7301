"""The program of a local worker process."""

import importlib
import pickle
import traceback
from concurrent.futures import ThreadPoolExecutor

from conformance.errors import CannotRun
from conformance.validate.engine.child import Parent
from conformance.validate.engine.executors import Context
from reference.limits import OverLimit
from reference.requirement import Rejected
from reference.storage import Missing, Unreachable

_PICKLABLE = (CannotRun, MemoryError, Missing, OverLimit, Rejected, Unreachable)


def serve() -> None:
    parent = Parent()
    messages = parent.messages()
    module, threads = next(messages)
    # A death while loading libraries must not be blamed on the data.
    importlib.import_module(module)
    parent.send("ready")

    def run(number: int, context: Context, unit: bytes) -> None:
        try:
            parent.send((number, context.run(pickle.loads(unit))))
        except _PICKLABLE as error:
            parent.send((number, error))
        except BaseException:
            parent.send((number, RuntimeError(f"in a worker:\n{traceback.format_exc()}")))

    pool = ThreadPoolExecutor(threads)
    for message in messages:
        if isinstance(message, Context):
            context = message
        else:
            pool.submit(run, message[0], context, message[1])
