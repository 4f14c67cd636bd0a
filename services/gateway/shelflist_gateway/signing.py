"""Signatures for URLs, cookies and sign-in codes, which every gateway of a cluster accepts."""

import hmac
import json
import secrets
import time
from base64 import urlsafe_b64encode
from contextlib import suppress
from typing import Self
from uuid import UUID

from nats.js.errors import KeyNotFoundError, KeyWrongLastSequenceError

from shelflist_bus.streams import SECRETS
from shelflist_runtime.context import Context

# Beside the log, not in it: whoever may read the log still cannot sign.
_KEY = "signing"
_SIGN_IN_CODE_LIFETIME_S = 3600


class Signer:
    def __init__(self, secret: bytes) -> None:
        self._secret = secret

    @classmethod
    async def load(cls, context: Context) -> Self:
        """Fetch the cluster's secret. Whoever asks first makes it."""
        store = await context.bus.js.key_value(SECRETS)
        while True:
            with suppress(KeyNotFoundError):
                if secret := (await store.get(_KEY)).value:
                    return cls(secret)
            with suppress(KeyWrongLastSequenceError):
                await store.create(_KEY, secrets.token_bytes(32))

    def sign(self, purpose: str, *parts: object) -> str:
        """Return URL-safe text that holds for this purpose and these parts alone."""
        message = json.dumps([purpose, *map(str, parts)]).encode()
        return urlsafe_b64encode(hmac.digest(self._secret, message, "sha256")[:18]).decode()

    def verifies(self, signature: str, purpose: str, *parts: object) -> bool:
        return signature.isascii() and hmac.compare_digest(signature, self.sign(purpose, *parts))

    def seal(self, purpose: str, subject_id: UUID, lifetime_s: int) -> str:
        """Return text that stands for an id until it expires."""
        claim = f"{subject_id.hex}.{int(time.time()) + lifetime_s}"
        return f"{claim}.{self.sign(purpose, claim)}"

    def unseal(self, purpose: str, sealed: str) -> UUID | None:
        claim, _, signature = sealed.rpartition(".")
        if not self.verifies(signature, purpose, claim):
            return None
        subject, _, expires = claim.partition(".")
        return UUID(subject) if time.time() < int(expires) else None

    def sign_in_code(self, token_id: UUID) -> str:
        """Return a code that is safer in a log than the token, as it soon expires."""
        return self.seal("sign-in", token_id, _SIGN_IN_CODE_LIFETIME_S)

    def read_sign_in_code(self, code: str) -> UUID | None:
        return self.unseal("sign-in", code)
