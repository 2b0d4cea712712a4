"""The handlers that a dialect starts from, before it adds and replaces its own."""

from packcore.engine.dialects import aggregates, calls, expressions, subqueries

HANDLERS = expressions.HANDLERS | subqueries.HANDLERS | calls.HANDLERS | aggregates.HANDLERS
