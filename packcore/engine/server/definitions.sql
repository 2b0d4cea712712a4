-- A row for each thing that the session's role has made, in an order that can be replayed.
WITH relations AS (
    SELECT oid, oid::regclass::text AS name, relkind
    FROM pg_class
    WHERE relowner = current_user::regrole AND relpersistence <> 't' AND relkind <> 't'  -- neither temporary nor TOAST
),
columns AS (
    SELECT attrelid, attnum, format('%I', attname) AS name, format_type(atttypid, atttypmod) AS type, concat_ws(' ',
        CASE WHEN attnotnull THEN 'NOT NULL' END,
        CASE
            WHEN attgenerated <> '' THEN format('GENERATED ALWAYS AS (%s) STORED', pg_get_expr(adbin, adrelid, true))
            WHEN attidentity <> '' THEN (
                SELECT format('GENERATED %s AS IDENTITY (START WITH %s INCREMENT BY %s)',
                    CASE attidentity WHEN 'a' THEN 'ALWAYS' ELSE 'BY DEFAULT' END, seqstart, seqincrement)
                FROM pg_sequence
                WHERE seqrelid = pg_get_serial_sequence(attrelid::regclass::text, attname)::regclass
            )
            ELSE 'DEFAULT ' || pg_get_expr(adbin, adrelid, true)
        END
    ) AS clauses
    FROM pg_attribute
    JOIN relations ON relations.oid = attrelid
    LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum)
    WHERE attnum > 0 AND NOT attisdropped
),
definitions (stage, ddl) AS (
    SELECT 1, format('CREATE TYPE %s AS ENUM (%s)', enumtypid::regtype,
        string_agg(quote_literal(enumlabel), ', ' ORDER BY enumsortorder))
    FROM pg_enum
    GROUP BY enumtypid

    UNION ALL
    SELECT 2, concat_ws(' ', 'CREATE DOMAIN', oid::regtype, 'AS', format_type(typbasetype, typtypmod),
        CASE WHEN typnotnull THEN 'NOT NULL' END, 'DEFAULT ' || typdefault,
        (SELECT string_agg(pg_get_constraintdef(c.oid, true), ' ') FROM pg_constraint c
         WHERE contypid = pg_type.oid AND contype = 'c'))
    FROM pg_type
    WHERE typtype = 'd' AND typowner = current_user::regrole

    UNION ALL
    SELECT 3, format('CREATE SEQUENCE %s START WITH %s INCREMENT BY %s', name, seqstart, seqincrement)
    FROM pg_sequence JOIN relations ON oid = seqrelid
    WHERE NOT EXISTS (SELECT FROM pg_depend WHERE objid = seqrelid AND deptype = 'i')

    UNION ALL
    SELECT 4, format('CREATE TABLE %s (%s)', relations.name,
        string_agg(concat_ws(' ', columns.name, type, clauses), ', ' ORDER BY attnum))
    FROM relations JOIN columns ON attrelid = oid
    WHERE relkind IN ('r', 'p')
    GROUP BY relations.name

    UNION ALL
    SELECT CASE contype WHEN 'f' THEN 7 ELSE 5 END,
        format('ALTER TABLE %s ADD CONSTRAINT %I %s', name, conname, pg_get_constraintdef(pg_constraint.oid, true))
    FROM pg_constraint JOIN relations ON relations.oid = conrelid
    WHERE contype NOT IN ('n', 't')

    UNION ALL
    SELECT 6, pg_get_indexdef(indexrelid, 0, true)
    FROM pg_index JOIN relations ON oid = indrelid
    WHERE NOT EXISTS (SELECT FROM pg_constraint WHERE conindid = indexrelid AND contype <> 'f')

    UNION ALL
    SELECT 8, format('CREATE VIEW %s AS SELECT %s %s', relations.name,
        string_agg('NULL AS ' || columns.name, ', ' ORDER BY attnum),
        (SELECT 'FROM ' || string_agg(DISTINCT source.name, ', ')
         FROM pg_rewrite
         JOIN pg_depend ON classid = 'pg_rewrite'::regclass AND objid = pg_rewrite.oid
         JOIN relations source ON source.oid = refobjid AND source.relkind IN ('v', 'm')
         WHERE ev_class = relations.oid AND source.oid <> ev_class)
    )
    FROM relations JOIN columns ON attrelid = oid
    WHERE relkind IN ('v', 'm')
    GROUP BY relations.oid, relations.name
)
SELECT ddl FROM definitions ORDER BY stage, ddl
