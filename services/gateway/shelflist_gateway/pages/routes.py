"""Every page and form."""

from litestar.types import ControllerRouterHandler

from shelflist_gateway.pages import actions, assets, browsing, items, playback, review, sessions
from shelflist_gateway.pages.routing import page_router
from shelflist_runtime.context import Context


def routes(context: Context) -> list[ControllerRouterHandler]:
    handlers = [
        *(sessions.sign_in_form, sessions.sign_in, sessions.sign_out),
        *(browsing.home, browsing.library_grid, browsing.search_results),
        *(items.item_page, playback.play, playback.read, review.review),
        *(actions.correct, actions.choose, actions.add, actions.scan),
        *(actions.accept_removals, actions.retry),
    ]
    return [assets.static, page_router(context, handlers)]
