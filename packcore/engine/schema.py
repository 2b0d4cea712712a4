"""What every database of a pack has in common. Expressions here are trees in the pack's dialect.

DuckDB lacks some constraints and misjudges others, so its tables get none: `legality` holds data to these instead.
"""

from dataclasses import dataclass, field
from datetime import datetime

from sqlglot import exp

DEFAULT_NAMESPACES = ("", "main", "public")


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def key_of(relation: exp.Table) -> str:
    """How tables and views are known: in lower case, and with their schema unless it is the default one."""
    return (relation.name if relation.db.lower() in DEFAULT_NAMESPACES else f"{relation.db}.{relation.name}").lower()


@dataclass
class Column:
    identifier: exp.Identifier
    declared: exp.DataType
    storage: str
    """Its type in DuckDB."""
    not_null: bool = False
    default: exp.Expr | None = None
    is_identity: bool = False
    is_always_generated: bool = False
    """An identity that an INSERT must ask to override."""
    computed: exp.Expr | None = None

    @property
    def name(self) -> str:
        return self.identifier.name.lower()

    @property
    def sizes(self) -> list[int]:
        """The numbers in its type's brackets: a length, or a precision and a scale."""
        return [
            int(size.name)
            for size in self.declared.expressions
            if isinstance(size, exp.DataTypeParam) and size.name.isdigit()
        ]

    @property
    def scale(self) -> int:
        """Digits after the point; a type that does not say holds at least three."""
        return [*self.sizes, 0][1] if self.sizes and self.declared.is_type(exp.DType.DECIMAL) else 3

    @property
    def length(self) -> int | None:
        return next(iter(self.sizes), None) if self.declared.is_type(*exp.DataType.TEXT_TYPES) else None


@dataclass(frozen=True)
class ForeignKey:
    columns: tuple[str, ...]
    parent: str
    targets: tuple[str, ...]
    on_delete: str = "NO ACTION"
    on_update: str = "NO ACTION"


@dataclass(frozen=True)
class UniqueIndex:
    """Uniqueness of expressions, or among some of the rows."""

    keys: tuple[exp.Expr, ...]
    where: exp.Expr | None


@dataclass
class Relation:
    reference: exp.Table
    """Its name, as the DDL spells it."""

    @property
    def key(self) -> str:
        return key_of(self.reference)

    @property
    def namespace(self) -> str:
        return "main" if self.reference.db.lower() in DEFAULT_NAMESPACES else self.reference.db

    @property
    def sql_name(self) -> str:
        return f"{quoted(self.namespace)}.{quoted(self.reference.name)}"


@dataclass
class Table(Relation):
    columns: dict[str, Column] = field(default_factory=dict)
    primary_key: tuple[str, ...] = ()
    uniques: list[tuple[str, ...]] = field(default_factory=list)
    unique_indexes: list[UniqueIndex] = field(default_factory=list)
    foreign_keys: list[ForeignKey] = field(default_factory=list)
    checks: list[exp.Expr] = field(default_factory=list)

    @property
    def stored(self) -> list[Column]:
        """The columns that a row gives values for."""
        return [column for column in self.columns.values() if column.computed is None]

    @property
    def keys(self) -> list[tuple[str, ...]]:
        return list(dict.fromkeys(filter(None, [self.primary_key, *self.uniques])))

    def requires(self, foreign: ForeignKey) -> bool:
        """Whether every row must have a parent through this foreign key."""
        return all(self.columns[name].not_null for name in foreign.columns)

    def positions(self, names: tuple[str, ...]) -> list[int]:
        stored = [column.name for column in self.stored]
        return [stored.index(name) for name in names]


@dataclass
class View(Relation):
    query: exp.Query
    columns: tuple[str, ...] = ()


@dataclass(eq=False)
class Schema:
    dialect: str
    now: datetime
    collation: str | None = None
    tables: dict[str, Table] = field(default_factory=dict)
    views: dict[str, View] = field(default_factory=dict)
    enums: dict[str, exp.DataType] = field(default_factory=dict)
    sequences: list[exp.Create] = field(default_factory=list)
    invariants: list[exp.Query] = field(default_factory=list)

    def find(self, reference: exp.Table) -> Table | View | None:
        """A name without a schema also finds a table in any schema, as if all were on the search path."""
        key = key_of(reference)
        if found := self.tables.get(key) or self.views.get(key):
            return found
        relations: list[Table | View] = [*self.tables.values(), *self.views.values()]
        named = (relation for relation in relations if relation.reference.name.lower() == key)
        return None if reference.db else next(named, None)

    def tables_read(self, tree: exp.Expr) -> list[str]:
        """The tables that a statement names, itself or through views."""
        keys = []
        for reference in tree.find_all(exp.Table):
            match self.find(reference):
                case Table() as table:
                    keys.append(table.key)
                case View() as view:
                    keys.extend(self.tables_read(view.query))
        return list(dict.fromkeys(keys))
