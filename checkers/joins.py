from sqlglot import exp

from packcore.grading.checker import Answer, Rating


def explicit_joins(answer: Answer, allow_using: bool = True) -> Rating:
    """Every join of two tables says on what. The rating is the share of joins that do."""
    joins = [join for tree in answer.statements for join in tree.find_all(exp.Join) if _is_of_a_table(join)]
    vague = [join.this.name for join in joins if not _is_explicit(join, allow_using)]
    if not vague:
        return Rating(1)
    return Rating(1 - len(vague) / len(joins), f"Join {', '.join(vague)} with JOIN … ON, so that the link is plain.")


def _is_of_a_table(join: exp.Join) -> bool:
    return isinstance(join.this, exp.Table) and isinstance(join.this.this, exp.Identifier)


def _is_explicit(join: exp.Join, allow_using: bool) -> bool:
    return bool(join.args.get("on") or join.kind == "CROSS" or (allow_using and join.args.get("using")))
