"""Homework expands into Solutions and Rows. A task's Handin lists those in time; a Collection vouches for all."""

from collections.abc import Iterator

from packcore.depot.passport import Kind, Passport
from packcore.depot.store import Depot, Entry
from packcore.digest import digest
from packcore.files import decode
from packcore.grading.homework.pile import Homework, Pile
from packcore.pack.pack import Pack


def is_collected(depot: Depot, pack: Pack, pile: Pile) -> bool:
    return depot.holds(Kind.COLLECTION.id(pack.name), _collection_hash(pile))


def is_handed_in(depot: Depot, pack: Pack, pile: Pile, task: str) -> bool:
    return depot.holds(Kind.HANDIN.id(pack.name, task), pile.handins[task].hash)


def is_known(depot: Depot, pack: Pack, homework: Homework) -> bool:
    return depot.holds(_id(pack, homework), homework.hash)


def collect(depot: Depot, pack: Pack, pile: Pile) -> None:
    """Only changed homework is opened."""
    with depot.transaction():
        for homework in pile.homeworks:
            if not is_known(depot, pack, homework):
                (source,) = depot.put([Entry(_id(pack, homework), None, hash=homework.hash)])
                depot.put(_expanded(pack, homework, source))
        for task, handin in pile.handins.items():
            if not is_handed_in(depot, pack, pile, task):
                answers = {student: [one.version for one in own] for student, own in handin.answers.items()}
                body = {"answers": answers, "rows": {student: one.version for student, one in handin.rows.items()}}
                depot.put([Entry(Kind.HANDIN.id(pack.name, task), body, hash=handin.hash)])
        depot.put([Entry(Kind.COLLECTION.id(pack.name), _listing(pile), hash=_collection_hash(pile))])


def forget_collection(depot: Depot, pack: Pack) -> None:
    depot.drop([Kind.COLLECTION.id(pack.name), *depot.ids(Kind.HOMEWORK.id(pack.name))])


def _id(pack: Pack, homework: Homework) -> str:
    return Kind.HOMEWORK.id(pack.name, homework.student, homework.version)


def _expanded(pack: Pack, homework: Homework, source: Passport) -> Iterator[Entry]:
    for kind, files in ((Kind.SOLUTION, homework.answers), (Kind.ROWS, homework.rows)):
        for task, data in files.items():
            yield Entry(kind.id(pack.name, task, homework.student, homework.version), decode(data), [source])


def _listing(pile: Pile) -> dict[str, list[str]]:
    return {"students": pile.students, "strays": list(map(str, pile.strays))}


def _collection_hash(pile: Pile) -> str:
    contents = [(homework.student, homework.version, homework.hash) for homework in pile.homeworks]
    return digest([_listing(pile), contents, {task: handin.hash for task, handin in pile.handins.items()}])
