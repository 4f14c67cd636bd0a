"""The operations page, and what its buttons do."""

from uuid import UUID

import msgspec
from litestar import get, post
from litestar.types import ControllerRouterHandler

from shelflist_actions.controls import cancel_scans, pause_analysis, resume_analysis
from shelflist_actions.parked import retry_parked
from shelflist_catalog.parked import Selection
from shelflist_gateway.access import ADMINS
from shelflist_gateway.operations.overview import ROWS_SHOWN, Observer
from shelflist_gateway.pages.rendering import Html, redirect
from shelflist_gateway.pages.routing import page_router
from shelflist_gateway.pages.visits import Visiting
from shelflist_runtime.context import Context

_ADDRESS = "/operations"


class _Cancellation(msgspec.Struct, frozen=True):
    run: UUID | None = None


class _Retry(msgspec.Struct, frozen=True):
    job: str | None = None
    subject: UUID | None = None


def page_routes(context: Context) -> ControllerRouterHandler:
    observer = Observer(context)

    async def back() -> Html:
        await observer.forget()
        return redirect(_ADDRESS)

    @get(_ADDRESS, opt=ADMINS)
    async def show(visit: Visiting) -> Html:
        return visit.page("operations.html", now=await observer.overview(), shown=ROWS_SHOWN)

    @post(f"{_ADDRESS}/cancel", opt=ADMINS)
    async def cancel(visit: Visiting) -> Html:
        await cancel_scans(context, run_id=(await visit.form(_Cancellation)).run)
        return await back()

    @post(f"{_ADDRESS}/pause", opt=ADMINS)
    async def pause() -> Html:
        await pause_analysis(context)
        return await back()

    @post(f"{_ADDRESS}/resume", opt=ADMINS)
    async def resume() -> Html:
        await resume_analysis(context)
        return await back()

    @post(f"{_ADDRESS}/retry", opt=ADMINS)
    async def retry(visit: Visiting) -> Html:
        form = await visit.form(_Retry)
        subject_ids = frozenset([form.subject]) if form.subject else None
        await retry_parked(context, Selection(job=form.job, subject_ids=subject_ids))
        return await back()

    return page_router(context, [show, cancel, pause, resume, retry])
