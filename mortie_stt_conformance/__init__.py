"""The ways into the kit, under a name that no other project uses.

A user's project may have its own `conformance`, `reference` or `vectors`, so no module here imports those
before `names.claim()`, and the pytest plugin never does.
"""
