"""The schema, and what every operation goes through. Run this module to print it."""

from collections.abc import AsyncIterator, Iterator
from typing import Any

import strawberry
from graphql import GraphQLError
from litestar import WebSocket
from strawberry.extensions import SchemaExtension
from strawberry.schema.config import StrawberryConfig
from strawberry.types.execution import PreExecutionError
from strawberry.types.graphql import OperationType

from shelflist_gateway.api.caller import Caller
from shelflist_gateway.api.documents import read_document
from shelflist_gateway.api.errors import LimitError, explain
from shelflist_gateway.api.fields import BigInt
from shelflist_gateway.api.mutations import Mutation
from shelflist_gateway.api.queries import Query
from shelflist_gateway.api.reader import Reader
from shelflist_gateway.api.shortcuts import Executor, add_shortcuts
from shelflist_gateway.api.subscriptions import Subscription
from shelflist_runtime.errors import UsageError


class _Admission(SchemaExtension):
    """Holds an operation to the limits and to its token's role, and gives it a reader."""

    def on_parse(self) -> Iterator[None]:
        operation = self.execution_context
        self._document, self._faults = read_document(operation.schema._schema, operation.query)
        operation.graphql_document = self._document.tree
        yield

    def on_validate(self) -> Iterator[None]:
        self.execution_context.pre_execution_errors = list(self._faults)
        yield

    async def on_execute(self) -> AsyncIterator[None]:
        operation = self.execution_context
        caller: Caller = operation.context
        await caller.check_token()
        operation.context = reader = Reader(caller, self._document)
        if operation.operation_type is OperationType.MUTATION:
            reader.require_admin()
        is_socket = isinstance(caller.connection, WebSocket)
        if operation.operation_type is OperationType.SUBSCRIPTION and not is_socket:
            raise UsageError("A subscription needs a WebSocket. Open one at this address.")
        yield


class _Schema(strawberry.Schema):
    async def _prepare_operation_async(self, *given: Any, **named: Any) -> PreExecutionError | None:
        """On a WebSocket, Strawberry would report an operation that `on_parse` refuses as done."""
        try:
            return await super()._prepare_operation_async(*given, **named)
        except GraphQLError as error:
            refusal = GraphQLError(error.message, source=error.source, positions=error.positions)
        except LimitError as error:
            refusal = GraphQLError(str(error), original_error=error)
        return PreExecutionError(data=None, errors=[refusal])

    def process_errors(self, errors: list[GraphQLError], *_context: Any, **_named: Any) -> None:
        for error in errors:
            explain(error)


schema = _Schema(
    Query,
    Mutation,
    Subscription,
    extensions=[_Admission],
    execution_context_class=Executor,
    config=StrawberryConfig(
        scalar_map={
            BigInt: strawberry.scalar(
                name="BigInt", description="A whole number that may not fit in 32 bits."
            )
        }
    ),
)

add_shortcuts(schema._schema)

if __name__ == "__main__":
    print(schema.as_str())
