"""Calling simple resolvers directly. A page has hundreds, and Strawberry's general way of calling
one takes several times as long as the resolver does.
"""

from collections.abc import Callable
from typing import Any

from graphql import GraphQLField, GraphQLObjectType, GraphQLSchema, get_named_type, is_leaf_type
from strawberry.types.field import StrawberryField


def add_shortcuts(schema: GraphQLSchema) -> None:
    roots = (schema.query_type, schema.mutation_type, schema.subscription_type)
    for kind in schema.type_map.values():
        if isinstance(kind, GraphQLObjectType) and kind not in roots:
            for field in kind.fields.values():
                if declared := field.extensions.get("strawberry-definition"):
                    field.resolve = _shortcut(field, declared) or field.resolve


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
