"""Calling simple resolvers directly. A page has hundreds, and the libraries' general way of calling
one takes several times as long as the resolver does.
"""

from collections.abc import Callable
from functools import cached_property, partial
from operator import attrgetter
from typing import Any, NoReturn, cast

from graphql import (
    GraphQLField,
    GraphQLObjectType,
    GraphQLSchema,
    get_argument_values,
    get_named_type,
    get_nullable_type,
    is_leaf_type,
    is_list_type,
    is_non_null_type,
    is_object_type,
)
from strawberry.schema.schema import StrawberryGraphQLCoreExecutionContext
from strawberry.types.field import StrawberryField

from shelflist_gateway.api.records import Wrapper

_GETTER = "getter"  # Of a plain field, whose resolver neither waits nor writes.

_Read = Callable[[Any], object]


class Executor(StrawberryGraphQLCoreExecutionContext):
    """Reads a plain field's type and arguments once per operation, and not once per item."""

    def execute_field(
        self, parent_type: GraphQLObjectType, source: Any, selections: Any, *rest: Any
    ) -> Any:
        try:
            if (key := (parent_type, id(selections))) not in self._reads:
                # The list is kept too, so that its id stays its own.
                self._reads[key] = self._plain_read(parent_type, selections), selections
            if read := self._reads[key][0]:
                return read(source)
        except Exception:  # The general way meets it again, and reports it.
            pass
        return super().execute_field(parent_type, source, selections, *rest)

    @cached_property
    def _reads(self) -> dict[tuple[GraphQLObjectType, int], tuple[_Read | None, object]]:
        return {}

    def _plain_read(self, parent_type: GraphQLObjectType, selections: Any) -> _Read | None:
        """Return None unless the field, and all that is selected beneath it, is plain."""
        node = selections[0].node
        field = parent_type.fields.get(node.name.value)
        if not (field and (get := field.extensions.get(_GETTER))):
            return None
        if arguments := get_argument_values(field, node, self.variable_values):
            get = partial(get, **arguments)
        return self._completion(field.type, selections, get)

    def _completion(self, kind: Any, selections: Any, get: _Read) -> _Read | None:
        if not (complete := self._of_a_value(get_nullable_type(kind), selections)):
            return None
        if is_non_null_type(kind):
            return lambda source: _refuse_null() if (it := get(source)) is None else complete(it)
        return lambda source: None if (it := get(source)) is None else complete(it)

    def _of_a_value(self, kind: Any, selections: Any) -> _Read | None:
        if is_leaf_type(kind):
            coerce: _Read = kind.coerce_output_value
            return coerce
        if is_list_type(kind):
            each = self._completion(kind.of_type, selections, lambda value: value)
            return each and (lambda values: list(map(each, values)))
        if not is_object_type(kind):
            return None
        selected = self.collect_subfields(kind, selections).grouped_field_set
        reads = [
            (name, read) for name in selected if (read := self._plain_read(kind, selected[name]))
        ]
        if len(reads) < len(selected):
            return None
        return lambda source: {name: read(source) for name, read in reads}


def _refuse_null() -> NoReturn:
    raise TypeError


def add_shortcuts(schema: GraphQLSchema) -> None:
    roots = (schema.query_type, schema.mutation_type, schema.subscription_type)
    for kind in schema.type_map.values():
        if isinstance(kind, GraphQLObjectType) and kind not in roots:
            for field in kind.fields.values():
                declared = field.extensions.get("strawberry-definition")
                if declared and (get := _getter(field, declared)):
                    field.resolve = partial(_resolve, get)
                    field.extensions[_GETTER] = None if declared.is_async else get


def _resolve(get: Callable[..., Any], source: object, _info: object, /, **arguments: Any) -> Any:
    return get(source, **arguments)


def _getter(field: GraphQLField, declared: StrawberryField) -> Callable[..., Any] | None:
    name, resolver, owner = declared.python_name, declared.base_resolver, declared.origin
    if resolver is None:
        if isinstance(owner, type) and issubclass(owner, Wrapper):
            name = owner.path_to(name)
        return attrgetter(name)
    needs_conversion = not all(is_leaf_type(get_named_type(it.type)) for it in field.args.values())
    if needs_conversion or resolver.info_parameter or declared.extensions:
        return None
    for argument, parameter in zip(field.args.values(), declared.arguments, strict=True):
        argument.out_name = parameter.python_name
    return cast(Callable[..., Any], resolver.wrapped_func)
