"""How a request can fail. No message holds a path or a query, where a key could be."""


class WebError(Exception):
    """Base of the three below."""


class AwayError(WebError):
    """A passing fault. It says nothing about the title, so it is never stored as a result."""


class KeyRefusedError(WebError):
    """The provider will not serve this installation until someone changes the settings."""


class UnusableError(WebError):
    """This request will never work: a private address, too large a reply, a rejected query."""
