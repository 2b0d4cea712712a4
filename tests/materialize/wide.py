"""A schema as wide as real ones get, with composite keys that overlap."""

_TYPES = ("INTEGER", "VARCHAR(12)", "DECIMAL(7, 2)", "DATE", "BOOLEAN", "TIMESTAMP", "CHAR(2)", "SMALLINT NOT NULL")


def wide_ddl(tables=20, columns=50):
    return "\n".join(_table(number, columns) for number in range(tables))


def _table(number, columns):
    """Each table belongs to a tenant, and refers to the one before it and to one further up."""
    parts = ["tenant INTEGER NOT NULL", "id INTEGER NOT NULL", "prev_id INTEGER NOT NULL", "far_id INTEGER"]
    parts += ["state VARCHAR(8) NOT NULL CHECK (state IN ('new', 'open', 'done'))", "amount DECIMAL(9, 2) NOT NULL"]
    parts += [f"c{column} {_TYPES[column % len(_TYPES)]}" for column in range(len(parts), columns)]
    parts += ["PRIMARY KEY (tenant, id)", "CHECK (c11 <= c19)", "CHECK (amount >= 0)", "UNIQUE (tenant, c9)"]
    if number:
        parts.append(f"FOREIGN KEY (tenant, prev_id) REFERENCES t{number - 1} (tenant, id)")
        parts.append(f"FOREIGN KEY (tenant, far_id) REFERENCES t{number // 2} (tenant, id)")
    return f"CREATE TABLE t{number} ({', '.join(parts)});"


LONG_JOIN = """
SELECT a.tenant, a.id, SUM(e.amount)
FROM t2 a
JOIN t3 b ON b.tenant = a.tenant AND b.prev_id = a.id
JOIN t4 c ON c.tenant = b.tenant AND c.prev_id = b.id
JOIN t5 d ON d.tenant = c.tenant AND d.prev_id = c.id
JOIN t6 e ON e.tenant = d.tenant AND e.prev_id = d.id
WHERE a.state = 'open' AND c.c8 > 500 AND d.c17 LIKE 'X%'
GROUP BY a.tenant, a.id HAVING COUNT(*) >= 2
"""
