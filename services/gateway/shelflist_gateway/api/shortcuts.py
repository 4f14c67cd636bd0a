"""Calling simple resolvers directly. A page has hundreds, and the libraries' general way of calling
one takes several times as long as the resolver does.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from graphql import (
    FieldNode,
    GraphQLField,
    GraphQLObjectType,
    GraphQLSchema,
    get_argument_values,
    get_named_type,
    get_nullable_type,
    is_leaf_type,
    is_non_null_type,
)
from strawberry.schema.schema import StrawberryGraphQLCoreExecutionContext
from strawberry.types.field import StrawberryField

_IS_PLAIN = "is-plain"  # One scalar or enum, from a resolver that neither waits nor writes.

_Read = Callable[[object], object]


class Executor(StrawberryGraphQLCoreExecutionContext):
    """Reads a plain field's type and arguments once per operation, and not once per item."""

    def execute_field(
        self, parent_type: GraphQLObjectType, source: Any, selections: Any, *rest: Any
    ) -> Any:
        node = selections[0].node
        try:
            if (key := (parent_type, id(node))) not in self._reads:
                self._reads[key] = self._plain_read(parent_type, node)
            if read := self._reads[key]:
                return read(source)
        except Exception:  # The general way meets it again, and reports it.
            pass
        return super().execute_field(parent_type, source, selections, *rest)

    @cached_property
    def _reads(self) -> dict[tuple[GraphQLObjectType, int], _Read | None]:
        return {}

    def _plain_read(self, parent_type: GraphQLObjectType, node: FieldNode) -> _Read | None:
        field = parent_type.fields.get(node.name.value)
        if not (field and field.extensions.get(_IS_PLAIN)):
            return None
        arguments, resolve = get_argument_values(field, node, self.variable_values), field.resolve
        may_be_null = not is_non_null_type(field.type)
        coerce = get_named_type(field.type).coerce_output_value

        def read(source: object) -> object:
            value = resolve(source, None, **arguments)
            if value is None and not may_be_null:
                raise TypeError
            return None if value is None else coerce(value)

        return read


def add_shortcuts(schema: GraphQLSchema) -> None:
    roots = (schema.query_type, schema.mutation_type, schema.subscription_type)
    for kind in schema.type_map.values():
        if isinstance(kind, GraphQLObjectType) and kind not in roots:
            for field in kind.fields.values():
                declared = field.extensions.get("strawberry-definition")
                if declared and (shortcut := _shortcut(field, declared)):
                    field.resolve = shortcut
                    is_leaf = is_leaf_type(get_nullable_type(field.type))
                    field.extensions[_IS_PLAIN] = is_leaf and not declared.is_async


def _shortcut(field: GraphQLField, declared: StrawberryField) -> Callable[..., Any] | None:
    name, resolver = declared.python_name, declared.base_resolver
    if resolver is None:
        return lambda source, _info: getattr(source, name)
    needs_conversion = not all(is_leaf_type(get_named_type(it.type)) for it in field.args.values())
    if needs_conversion or resolver.info_parameter or declared.extensions:
        return None
    for argument, parameter in zip(field.args.values(), declared.arguments, strict=True):
        argument.out_name = parameter.python_name
    function: Any = resolver.wrapped_func
    return lambda source, _info, **arguments: function(source, **arguments)
