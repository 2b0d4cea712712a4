import re

from packcore.grading.checker import Answer, Rating, Rejected


def named_columns(answer: Answer, pattern: str = r"[^\W\d]\w*") -> Rating:
    """A query's result could go into a report: each column has a name of its own, not `count(*)`."""
    if answer.kind != "select":
        return Rating(1)
    try:
        columns = answer.query(answer.text).columns
    except Rejected:  # it raises an error on the sample's rows, which the task's own checks report
        return Rating(0, "It gives no result on the sample.")
    poor = [name for name in columns if not re.fullmatch(pattern, name) or columns.count(name) > 1]
    return Rating(1 - len(poor) / len(columns), f"Name these columns with AS: {', '.join(poor)}.")
