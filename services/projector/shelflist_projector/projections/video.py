"""Stills as their items' artwork, and what a node's Tesseract can read."""

from collections.abc import Sequence

from shelflist_catalog.sql import load_sql
from shelflist_events.frames import CROP, STILLS, StillsTaken
from shelflist_events.probes import VideosProbed
from shelflist_events.subtitles import OCR_MODELS, SUBTITLES, OcrModelsFound
from shelflist_projector.batch import Batch
from shelflist_projector.items.layers import ArtworkRow, replace_artwork
from shelflist_projector.projections import projects

SQL = load_sql(__file__)

_SOURCE = "still"


@projects(StillsTaken)
async def hang_stills(batch: Batch, facts: Sequence[StillsTaken]) -> None:
    latest = {it.subject_id: (fact.node, it.value) for fact in facts for it in fact.outcomes}
    stills = [
        {"file_id": file_id, "node": node, "ordinal": still.ordinal, "artifact": still.artifact}
        for file_id, (node, taken) in latest.items()
        for still in (taken.stills if taken else ())
    ]
    artwork = await batch.db.rows(ArtworkRow, SQL["as_artwork"], stills=stills, source=_SOURCE)
    await replace_artwork(batch, set(latest), {_SOURCE}, artwork)


@projects(VideosProbed)
async def forget_former_contents(batch: Batch, facts: Sequence[VideosProbed]) -> None:
    """No later job looks at a file that has become unreadable, so none would correct itself."""
    if unreadable := {it.subject_id for fact in facts for it in fact.outcomes if it.error}:
        jobs = {CROP.name, STILLS.name, SUBTITLES.name}
        await batch.db.execute(SQL["forget"], ids=unreadable, jobs=jobs)
        await replace_artwork(batch, unreadable, {_SOURCE}, [])


@projects(OcrModelsFound)
async def note_models(batch: Batch, facts: Sequence[OcrModelsFound]) -> None:
    for node, models in {fact.node: set(fact.models) for fact in facts}.items():
        await batch.db.execute(SQL["note_models"], node=node, known=OCR_MODELS, installed=models)
    batch.recount([SUBTITLES])
