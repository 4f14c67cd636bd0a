"""The short run of the fault test. benchmarks/faults.py makes the long one."""

import pytest

from tests.keeping.faults import Trial

ROUNDS = {
    "move_in": ["workers", "postgres"],
    "edit": ["gateway", "up"],
    "rebuild": ["projector", "backend"],
    "rename": ["nats-server", "command"],
}


@pytest.mark.timeout(600)
async def test_kills_at_random_moments_leave_no_trace(tmp_path):
    async with Trial(tmp_path, seed=1) as trial:
        for action, victims in ROUNDS.items():
            await trial.round(action, victims)

    assert trial.kills.keys() >= {"workers", "postgres", "up", "projector", "nats-server"}
