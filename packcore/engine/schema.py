"""What every database of a pack has in common. Expressions here are trees in the pack's dialect.

DuckDB lacks some constraints and misjudges others, so its tables get none: `legality` holds data to these instead.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime
from enum import StrEnum

from sqlglot import exp

DEFAULT_NAMESPACES = ("", "main", "public")
SPARES_OLD_ROWS = "spares old rows"


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def key_of(relation: exp.Table) -> str:
    """How tables and views are known: in lower case, and with their schema unless it is the default one."""
    return (relation.name if relation.db.lower() in DEFAULT_NAMESPACES else f"{relation.db}.{relation.name}").lower()


def reference_to(name: str) -> exp.Table:
    """From a name without quotes, such as a key: "orders", or "shop.orders"."""
    namespace, _, bare = name.rpartition(".")
    return exp.table_(bare, db=namespace or None)


def sequence_key(name: str) -> str:
    """How sequences are known: by their own name alone.

    >>> sequence_key('public."Orders_id_seq"')
    'orders_id_seq'
    """
    return name.rpartition(".")[2].strip('"').lower()


def draws_lots(tree: exp.Expr) -> bool:
    """Whether it asks for a random number or a fresh UUID, in any dialect."""
    names = (call.name.upper() for call in tree.find_all(exp.Anonymous))
    return bool(tree.find(exp.Uuid, exp.Rand, exp.TableSample)) or any("UUID" in n or "RAND" in n for n in names)


@dataclass(frozen=True)
class Counter:
    """A sequence, or what stands behind an identity column."""

    name: str
    start: int = 1
    step: int = 1


def counter_of(name: str, options: exp.Expr | None) -> Counter:
    start, step = (options.args.get(key) if options else None for key in ("start", "increment"))
    by = int(step.sql()) if step else 1
    usual_start = 1 if by > 0 else -1
    return Counter(name, int(start.sql()) if start else usual_start, by)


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
    is_serial: bool = False
    computed: exp.Expr | None = None
    counter: Counter | None = None
    """What numbers its rows: an identity's own counter, or the sequence that is its default."""
    on_update: exp.Expr | None = None
    """MySQL's value for a row that an UPDATE changes."""

    @property
    def is_random(self) -> bool:
        """Whether its default is a fresh UUID or a random number."""
        return self.default is not None and draws_lots(self.default)

    @property
    def storage_type(self) -> str:
        """Without the collation."""
        return self.storage.partition(" COLLATE ")[0]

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


class Deferral(StrEnum):
    NEVER = "NOT DEFERRABLE"
    ON_REQUEST = "DEFERRABLE"
    AT_FIRST = "DEFERRABLE INITIALLY DEFERRED"


@dataclass(frozen=True)
class ForeignKey:
    columns: tuple[str, ...]
    parent: str
    targets: tuple[str, ...]
    on_delete: str = "NO ACTION"
    on_update: str = "NO ACTION"
    name: str = ""
    deferral: Deferral = Deferral.NEVER
    spares_old_rows: bool = False
    """NOT VALID. A CHECK has this in its `meta`."""


@dataclass(frozen=True)
class UniqueIndex:
    """Uniqueness of expressions, or among some of the rows."""

    keys: tuple[exp.Expr, ...]
    where: exp.Expr | None


@dataclass(frozen=True)
class Index:
    """A primary key, a UNIQUE constraint, or an index."""

    name: str
    keys: tuple[exp.Expr, ...]
    where: exp.Expr | None = None
    is_unique: bool = False
    is_primary: bool = False
    descending: tuple[bool, ...] = ()
    nulls_collide: bool = False
    is_constraint: bool = True
    """False if CREATE INDEX made it."""
    deferral: Deferral = Deferral.NEVER

    @property
    def columns(self) -> tuple[str, ...]:
        """Empty unless it is on plain columns, and on all rows."""
        is_plain = self.where is None and all(isinstance(key, exp.Column) for key in self.keys)
        return tuple(key.name.lower() for key in self.keys) if is_plain else ()


@dataclass(eq=False)
class Relation:
    reference: exp.Table
    """Its name, as the DDL spells it."""
    is_temporary: bool = field(default=False, kw_only=True)

    @property
    def key(self) -> str:
        return key_of(self.reference)

    @property
    def namespace(self) -> str:
        return "main" if self.reference.db.lower() in DEFAULT_NAMESPACES else self.reference.db

    @property
    def sql_name(self) -> str:
        return f"{quoted(self.namespace)}.{quoted(self.reference.name)}"


@dataclass(eq=False)
class Table(Relation):
    columns: dict[str, Column] = field(default_factory=dict)
    primary_key: tuple[str, ...] = ()
    uniques: list[tuple[str, ...]] = field(default_factory=list)
    unique_indexes: list[UniqueIndex] = field(default_factory=list)
    foreign_keys: list[ForeignKey] = field(default_factory=list)
    checks: list[exp.Expr] = field(default_factory=list)
    """Each has its name in `meta["name"]`, if the DDL made it."""
    indexes: list[Index] = field(default_factory=list)

    def set_indexes(self, indexes: Iterable[Index]) -> None:
        """The primary key and the two lists of unique things follow from them."""
        self.indexes = list(indexes)
        others = [index for index in self.indexes if index.is_unique and not index.is_primary]
        self.primary_key = next((index.columns for index in self.indexes if index.is_primary), ())
        self.uniques = [index.columns for index in others if index.columns]
        self.unique_indexes = [UniqueIndex(index.keys, index.where) for index in others if not index.columns]

    def copy(self) -> "Table":
        """Trees are shared, so replace them instead of changing them."""
        columns = {name: replace(column) for name, column in self.columns.items()}
        return replace(self, columns=columns, foreign_keys=[*self.foreign_keys], checks=[*self.checks])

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


@dataclass(eq=False)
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
    domains: dict[str, exp.ColumnDef] = field(default_factory=dict)
    """Each as the definition of a column named "value"."""
    spellings: frozenset[str] = frozenset()
    """In PostgreSQL, each name in the DDL so far, in the case that the server keeps it in."""

    def copy(self) -> "Schema":
        """One that DDL may change."""
        tables = {key: table.copy() for key, table in self.tables.items()}
        views, enums, domains = dict(self.views), dict(self.enums), dict(self.domains)
        return replace(self, tables=tables, views=views, enums=enums, domains=domains, sequences=list(self.sequences))

    @property
    def counters(self) -> dict[str, Counter]:
        """The sequences, and the identity columns' own counters."""
        columns = (column for table in self.tables.values() for column in table.columns.values())
        counters = [column.counter for column in columns if column.counter]
        counters += [
            counter_of(sequence_key(made.this.name), made.find(exp.SequenceProperties)) for made in self.sequences
        ]
        return {counter.name: counter for counter in counters}

    @property
    def hides_chance(self) -> bool:
        """Whether a view or a computed column draws lots, so that a query may do so without saying it."""
        computed = (column.computed for table in self.tables.values() for column in table.columns.values())
        return any(draws_lots(tree) for tree in (*computed, *(view.query for view in self.views.values())) if tree)

    def children(self, parent: Table) -> list[tuple[Table, ForeignKey]]:
        """The foreign keys that refer to a table, each with the table that has it."""
        return [
            (table, key) for table in self.tables.values() for key in table.foreign_keys if key.parent == parent.key
        ]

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
        return [relation.key for relation in self._read(tree, {}) if isinstance(relation, Table)]

    def _read(self, tree: exp.Expr, found: dict[Table | View, None]) -> dict[Table | View, None]:
        """A name may also have the database in front, and a view may hold a WITH query of its own name."""
        for reference in tree.find_all(exp.Table):
            relation = self.find(reference) or (self.find(exp.table_(reference.name)) if reference.db else None)
            if relation and relation not in found:
                found[relation] = None
                if isinstance(relation, View):
                    self._read(relation.query, found)
        return found
