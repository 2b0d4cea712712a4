"""Statements that look after a server or a session. No answer's rows depend on them."""

from packcore.engine.lexing import NAME

SET = r"(SET\s+(SESSION\s+|LOCAL\s+|GLOBAL\s+|@@(\w+\.)?)?|PRAGMA\s+)"
"""How a setting opens, up to its name."""

PREAMBLE = (
    rf"(ALTER\s.*\sOWNER\s+TO\s+{NAME}|ALTER\s+SEQUENCE\s+{NAME}\s+OWNED\s+BY\s.*|CREATE\s+EXTENSION\s.*"
    r"|(COMMENT\s+ON|GRANT|REVOKE|USE|ANALYZE|VACUUM|LOCK|UNLOCK)\b.*|CREATE\s+(DATABASE|SCHEMA)\s.*"
    r"|SET\s+(SESSION\s+|LOCAL\s+|@@)?(TRANSACTION|NAMES|SEARCH_PATH|SQL_SAFE_UPDATES|CLIENT_\w+)\b.*"
    r"|SET\s+(\w+_TIMEOUT|CHECK_FUNCTION_BODIES|XMLOPTION|ROW_SECURITY|DEFAULT_TABLE\w+)\b.*"
    r"|SET\s+STANDARD_CONFORMING_STRINGS\s*=\s*ON|SELECT\s+(PG_CATALOG\.)?SET_CONFIG\('SEARCH_PATH'[^()]*\)"
    r"|(PRAGMA\s+FOREIGN_KEYS|SET\s+FOREIGN_KEY_CHECKS)\s*=\s*(ON|1|TRUE))"
)
"""What dumps and scripts hold, in any dialect."""

CHORES = (
    rf"(SHOW\s.*|(DESC|DESCRIBE|EXPLAIN)\s+{NAME}|PRAGMA\s+(TABLE_X?INFO|INDEX_LIST|FOREIGN_KEY_LIST)\s*\(.*\)"
    r"|EXPLAIN\b(?!.*\bANALY[SZ]E\b.*\b(INSERT|UPDATE|DELETE|MERGE|CREATE|EXECUTE)\b).+"
    r"|(RESET|DISCARD|DEALLOCATE|FLUSH|REINDEX|LISTEN|UNLISTEN|NOTIFY)\s.+|CHECKPOINT|REINDEX"
    rf"|{SET}(ROLE|(SESSION\s+)?AUTHORIZATION|APPLICATION_NAME|JIT\w*|ENABLE_\w+|\w+_(MEM|COST|BUFFER_SIZE)|LOG_\w+"
    r"|MAX_PARALLEL_\w+|SYNCHRONOUS\w*|PROFILING|MAX_EXECUTION_TIME|JOURNAL_MODE|CACHE_SIZE|TEMP_STORE|OPTIMIZE)\b.*)"
)
"""What people type at a server's prompt. DuckDB's own are not allowed."""
