"""Whether a CREATE TABLE or an ALTER TABLE that sqlglot cannot read is surely invalid.

Their everyday forms are the same in DuckDB, so its parser can judge a statement that holds no other.
"""

import re

_OWN_WORDS = {
    "postgres": r" GENERATED (ALWAYS|BY DEFAULT) AS IDENTITY(?! \()",
    "mysql": r" (AUTO_INCREMENT(?! =)|UNSIGNED|ZEROFILL|ENGINE = \w+$)",
}
_ACTION = r" ON (DELETE|UPDATE) (CASCADE|RESTRICT|NO ACTION|SET NULL|SET DEFAULT)(?! \()"
_RARE_WORDS = (
    "AS|AT|COLLATE|COMPRESSION|DEFERRABLE|ENFORCED|EXCLUDE|EXPRESSION|GENERATED|IDENTITY|INCLUDE|INHERITS?|INITIALLY|"
    "INTERVAL|LIKE [^ ']+|MATCH|NULLS|OF|ON|OPTIONS|OVERLAPS|PARTITION|PERIOD|RESET|RESTART|SELECT|SEQUENCE|STATISTICS|"
    "STORAGE|TABLESPACE|USING|VALID|WITH(OUT)?(?! TIME ZONE)|SIMILAR|SYMMETRIC|OPERATOR|ARRAY|NATIONAL|BIT"
)
_RARE = {
    "postgres": rf"\b({_RARE_WORDS})\b|[@#?&|~^]|SET (?!NOT|DEFAULT|DATA)|ALTER CONSTRAINT|\( \)|\*$",
    "mysql": rf"\b({_RARE_WORDS}|(?<!PRIMARY )(?<!FOREIGN )KEY|INDEX|FULLTEXT|SPATIAL|COMMENT|CHARSET|CHARACTER|SET|"
    r"BINARY|ASCII|UNICODE|BYTE|LONG|SIGNED|(IN)?VISIBLE|SRID|COLUMN_FORMAT|SERIAL|REGEXP|RLIKE|DIV|MOD|XOR|ASC|DESC|"
    r"COMPRESSED|\w+_ATTRIBUTE|_\w+|\d+[A-Z_]\w*|CONSTRAINT (PRIMARY|FOREIGN|UNIQUE|CHECK))\b|[@!&|]|<=>"
    r"|(KEY|UNIQUE) \S+ \(|(KEY|UNIQUE) \([^)]*\(|[^)]$",
}
_NAME = r"(IF (NOT )?EXISTS )?\S+( \. \S+)?"
_STARTS = {
    "postgres": rf"CREATE TABLE {_NAME} \(|ALTER TABLE {_NAME} (ADD|ALTER|DROP|RENAME|MODIFY|CHANGE) ",
    "mysql": rf"CREATE TABLE {_NAME} \(",
}
_SECOND_ACTION = r" , (ADD|ALTER|DROP|SET|RESET|VALIDATE|ENABLE|DISABLE|OWNER|CLUSTER|REPLICA|FORCE|NO|NOT) "


def in_everyday_form(words: str, dialect: str) -> str | None:
    """The statement for DuckDB to judge, if it can. `words` are in capitals, with stand-ins for texts and names.

    >>> in_everyday_form("CREATE TABLE T ( A INT AUTO_INCREMENT B INT )", "mysql")
    'CREATE TABLE T ( A INT B INT )'
    >>> in_everyday_form("CREATE TABLE T ( A INT , EXCLUDE ( A WITH = ) )", "postgres")
    """
    plain = re.sub(f"{_OWN_WORDS[dialect]}|{_ACTION}", "", words)
    is_rare = re.search(_RARE[dialect], plain) or (plain.startswith("ALTER") and re.search(_SECOND_ACTION, plain))
    return plain if re.match(_STARTS[dialect], plain) and not is_rare else None
