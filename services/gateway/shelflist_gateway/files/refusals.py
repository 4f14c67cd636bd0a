"""Why a file is not served."""

from http import HTTPStatus


class RefusalError(Exception):
    def __init__(self, status: HTTPStatus, reason: str) -> None:
        super().__init__(reason)
        self.status = status


def not_found() -> RefusalError:
    reason = "There is no such file, or it has moved. Scan, then ask for its address again."
    return RefusalError(HTTPStatus.NOT_FOUND, reason)


def unavailable(reason: str) -> RefusalError:
    return RefusalError(HTTPStatus.SERVICE_UNAVAILABLE, reason)
