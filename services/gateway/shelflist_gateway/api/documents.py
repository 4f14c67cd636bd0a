"""Reading a query's text once: its syntax, its size, and the details that it asks for."""

from functools import lru_cache
from typing import NamedTuple

from graphql import (
    DocumentNode,
    FieldNode,
    FragmentDefinitionNode,
    FragmentSpreadNode,
    GraphQLError,
    GraphQLSchema,
    GraphQLSyntaxError,
    InlineFragmentNode,
    SelectionSetNode,
    parse,
    validate,
)
from graphql.language import ExecutableDefinitionNode

from shelflist_catalog.items import Detail
from shelflist_gateway.api.errors import LimitError

MAX_CHARS = 100_000
MAX_TOKENS = 10_000
MAX_DEPTH = 20
MAX_FIELDS = 1_000

_DETAILS_BEHIND: dict[str, set[Detail]] = {
    "images": {"images"},
    "credits": {"credits"},
    "sources": {"credits"},
    "candidates": {"candidates"},
    "files": {"files"},
    "extras": {"files"},
    "chapters": {"files", "chapters"},
    "slice": {"chapters"},
    "streams": {"streams"},
    "subtitles": {"subtitles", "streams"},
    "crop": {"crop"},
    "segments": {"segments"},
    "error": {"error"},
}


class _Size(NamedTuple):
    depth: int
    fields: int


class Document:
    def __init__(self, tree: DocumentNode) -> None:
        self.tree = tree
        self.details: set[Detail] = set()
        self._sizes: dict[int, _Size] = {}
        self._fragments = {
            it.name.value: it for it in tree.definitions if isinstance(it, FragmentDefinitionNode)
        }

    def fields_under(self, node: FieldNode) -> int:
        return self._measure(node.selection_set).fields

    def check_size(self) -> None:
        """Do this before validation, whose time grows faster than the query."""
        for definition in self.tree.definitions:
            if isinstance(definition, ExecutableDefinitionNode):
                size = self._measure(definition.selection_set)
                if size.depth > MAX_DEPTH:
                    raise _too_deep()
                if size.fields > MAX_FIELDS:
                    raise LimitError(f"A query may select {MAX_FIELDS} fields. Ask for fewer.")

    def _measure(self, selections: SelectionSetNode | None) -> _Size:
        """Count with fragments spelled out, but visit each only once."""
        if selections is None:
            return _Size(0, 0)
        if id(selections) not in self._sizes:
            self._sizes[id(selections)] = _Size(0, 0)  # Ends a cycle, which validation reports.
            sizes = [self._measure_one(it) for it in selections.selections]
            depth, fields = max(it.depth for it in sizes), sum(it.fields for it in sizes)
            self._sizes[id(selections)] = _Size(depth, fields)
        return self._sizes[id(selections)]

    def _measure_one(self, node: object) -> _Size:
        match node:
            case FieldNode():
                self.details.update(_DETAILS_BEHIND.get(node.name.value, ()))
                inner = self._measure(node.selection_set)
                return _Size(inner.depth + 1, inner.fields + 1)
            case InlineFragmentNode():
                return self._measure(node.selection_set)
            case FragmentSpreadNode() if node.name.value in self._fragments:
                return self._measure(self._fragments[node.name.value].selection_set)
        return _Size(0, 0)


@lru_cache(maxsize=64)
def read_document(schema: GraphQLSchema, text: str) -> tuple[Document, list[GraphQLError]]:
    """Return the document and what is invalid in it. Players repeat a few queries all day."""
    if len(text) > MAX_CHARS:
        raise LimitError(f"A query may have {MAX_CHARS} characters. Put long values in variables.")
    try:
        document = Document(_parse(text))
        document.check_size()
        return document, validate(schema, document.tree, max_errors=10)
    except RecursionError:
        raise _too_deep() from None


def _parse(text: str) -> DocumentNode:
    """The parser reports its own limits as errors of syntax, and only their text tells."""
    try:
        return parse(text, max_tokens=MAX_TOKENS)
    except GraphQLSyntaxError as error:
        if error.description.startswith("Document contains more than"):
            raise LimitError(
                f"A query may have {MAX_TOKENS} names, values, marks and comments. "
                "Put long lists in variables."
            ) from None
        if error.description.startswith("Document is nested too deeply"):
            raise _too_deep() from None
        raise


def _too_deep() -> LimitError:
    return LimitError(f"A query may be {MAX_DEPTH} levels deep. Split it into several.")
