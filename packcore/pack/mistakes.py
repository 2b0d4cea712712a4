"""Students' typical mistakes, and the hint for each. A mutant's label is "MISTAKE:SUBJECT", with "#2" if it repeats."""

import re
from typing import Literal

from packcore.pack.materialization import Negative

Language = Literal["en", "ru"]

# A hint says what goes wrong and where to look. The subject is a table or a column, never a value of the reference.
MISTAKES: dict[str, tuple[str, str]] = {
    "inner-join": ("rows with no match in {} are missing", "потеряны строки, которым нет пары в {}"),
    "outer-join": ("rows with no match in {} should not be there", "строки, которым нет пары в {}, лишние"),
    "join-side": ("the outer join with {} keeps the wrong side", "внешнее соединение с {} сохраняет не ту сторону"),
    "where-for-on": (
        "a condition on {} in WHERE undoes the outer join",
        "условие на {} в WHERE отменяет внешнее соединение",
    ),
    "join-condition": ("the join with {} lacks a condition", "в соединении с {} не хватает условия"),
    "join-column": ("{} is joined by the wrong column", "соединение с {} идёт не по тому столбцу"),
    "boundary": ("values of {} right on the boundary are mishandled", "неверно учтены значения {} ровно на границе"),
    "comparison": ("{} is compared the wrong way", "неверный знак сравнения для {}"),
    "threshold": ("the threshold for {} is off by one", "порог для {} сдвинут на единицу"),
    "list-item": ("one of the values listed for {} is left out", "пропущено одно из значений {}"),
    "pattern": ("the pattern for {} matches the wrong texts", "шаблон для {} подходит не к тем строкам"),
    "or-for-and": ("one condition on {} is not enough: all must hold", "условия на {} должны выполняться все сразу"),
    "and-for-or": ("any one of the conditions on {} is enough", "достаточно любого из условий на {}"),
    "brackets": ("AND binds before OR in the conditions on {}", "в условиях на {} AND выполняется раньше OR"),
    "no-condition": ("a condition on {} is missing", "не хватает условия на {}"),
    "negation": ("the condition on {} is the wrong way round", "условие на {} обратно нужному"),
    "equals-null": ("{} is compared with NULL, which is never true", "сравнение {} с NULL никогда не истинно"),
    "no-default": ("a NULL in {} is not replaced", "NULL в {} не заменён значением"),
    "null-as-zero": ("a NULL in {} is taken for zero", "NULL в {} принят за ноль"),
    "null-lost": ("rows where {} is NULL are mishandled", "неверно учтены строки, где {} равно NULL"),
    "not-in": ("NOT IN finds nothing once {} has a NULL", "NOT IN ничего не находит, если в {} есть NULL"),
    "no-distinct": ("repeats of {} are not removed", "не убраны повторы {}"),
    "extra-distinct": ("repeats of {} are removed, though each counts", "убраны повторы {}, хотя важен каждый"),
    "union": ("UNION drops repeats of {} that should stay", "UNION убирает повторы {}, которые нужны"),
    "union-all": ("repeats of {} stay when the results are combined", "при объединении остаются повторы {}"),
    "set-operation": ("the two sets of {} are combined the wrong way", "два набора {} объединены не той операцией"),
    "count-rows": ("rows are counted even where {} is NULL", "посчитаны и строки, где {} равно NULL"),
    "count-values": ("rows where {} is NULL are not counted", "не посчитаны строки, где {} равно NULL"),
    "aggregate": ("{} is summed up by the wrong function", "к {} применена не та агрегатная функция"),
    "group-by-name": (
        "different rows of {} that look alike fall into one group",
        "разные строки {} с одинаковыми значениями попали в одну группу",
    ),
    "group-key": ("the groups are not split by {}", "группы не разделены по {}"),
    "where-for-having": (
        "single rows are filtered by {}, where whole groups should be",
        "по {} отбираются отдельные строки, а нужны группы целиком",
    ),
    "window-function": ("the window over {} has the wrong function", "в окне по {} выбрана не та функция"),
    "partition": ("the window does not start afresh for each {}", "окно не начинается заново для каждого {}"),
    "frame": ("the window over {} takes in the wrong rows", "в рамку окна по {} попадают не те строки"),
    "direction": ("{} is sorted the wrong way round", "сортировка по {} идёт в обратную сторону"),
    "sort-key": ("the rows are not sorted by {} as asked", "строки не отсортированы по {} так, как требуется"),
    "limit": ("the wrong number of rows of {} is kept", "оставлено не то число строк {}"),
    "one-of-a-tie": ("of rows that tie on {}, only one is kept", "из строк с равным {} оставлена только одна"),
    "no-recursion": ("{} goes only one level deep", "{} проходит только один уровень"),
    "rounding": ("{} is not rounded as asked", "{} округлено не так, как требуется"),
    "arithmetic": ("the arithmetic on {} is wrong", "ошибка в вычислении с {}"),
    "no-assignment": ("{} is left as it was", "значение {} осталось прежним"),
    "overwrite": ("{} is overwritten, and its old value ignored", "{} перезаписано без учёта прежнего значения"),
    "wrong-value": ("{} gets the wrong value", "в {} записано не то значение"),
    "no-row": ("a row is not added to {}", "в {} не добавлена одна из строк"),
    "conflict": ("a row that {} already has is mishandled", "неверно обработана строка, которая уже есть в {}"),
}
_LABEL = re.compile(r"(?P<mistake>[a-z-]+):(?P<subject>.*?)(#\d+)?")
_AUTHORS_HINT = re.compile(r"^\s*--\s*hint(?:\.(\w+))?:\s*(.+?)\s*$", re.IGNORECASE | re.MULTILINE)


def is_mutant(label: str) -> bool:
    parts = _LABEL.fullmatch(label)
    return parts is not None and parts["mistake"] in MISTAKES


def mutant_hint(label: str, language: Language = "en") -> str:
    """
    >>> mutant_hint("inner-join:orders#2")
    'rows with no match in orders are missing'
    """
    parts = _LABEL.fullmatch(label)
    assert parts is not None
    english, russian = MISTAKES[parts["mistake"]]
    return (russian if language == "ru" else english).format(parts["subject"])


def hint_of(negative: Negative, language: Language = "en") -> str:
    """The author's negative speaks through its "-- hint:" or "-- hint.ru:" comment, or else through its label.

    >>> hint_of(Negative(label="forgets-refunds", sql="SELECT 1"))
    'forgets refunds'
    >>> hint_of(Negative(label="a", sql="-- hint: refunds count too\\nSELECT 1"), "ru")
    'refunds count too'
    """
    if is_mutant(negative.label):
        return mutant_hint(negative.label, language)
    written = {code.lower(): text for code, text in _AUTHORS_HINT.findall(negative.sql)}
    return str(written.get(language) or written.get("") or re.sub("[-_]+", " ", negative.label))
