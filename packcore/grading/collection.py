"""Homework expands into Solutions. A task's Handin lists those that count, and a pack's Collection vouches for all."""

from packcore.depot.passport import Kind, Passport
from packcore.depot.store import Depot, Entry
from packcore.digest import digest
from packcore.files import decode
from packcore.grading.homework import Pile
from packcore.pack.pack import Pack


def is_collected(depot: Depot, pack: Pack, pile: Pile) -> bool:
    stored = depot.get(Kind.COLLECTION.id(pack.name))
    return stored is not None and stored.passport.hash == _collection(pack, pile).hash


def collect(depot: Depot, pack: Pack, pile: Pile) -> None:
    """Only changed homework is opened. The Collection goes last, so an interrupted run is finished by the next."""
    depot.drop([Kind.COLLECTION.id(pack.name)])
    solutions = _solutions(depot, pack, pile)
    counted = pile.counted()
    handins = []
    for task in pack.tasks:
        versions = {student: homework.version for student, homework in counted[task].items()}
        stamps = [solutions[Kind.SOLUTION.id(pack.name, task, *place)].stamp for place in versions.items()]
        handins.append(Entry(Kind.HANDIN.id(pack.name, task), versions, hash=digest(stamps)))
    depot.put([*handins, _collection(pack, pile)])


def _solutions(depot: Depot, pack: Pack, pile: Pile) -> dict[str, Passport]:
    homeworks = depot.passports(Kind.HOMEWORK.id(pack.name))
    entries = [
        Entry(
            Kind.HOMEWORK.id(pack.name, homework.student, homework.version),
            sorted(homework.answers),
            hash=homework.hash,
        )
        for homework in pile.homeworks
    ]
    changed = [entry for entry in entries if entry.id not in homeworks or homeworks[entry.id].hash != entry.hash]
    homeworks |= {passport.id: passport for passport in depot.put(changed)}

    solutions, stale = depot.passports(Kind.SOLUTION.id(pack.name)), []
    for homework, entry in zip(pile.homeworks, entries, strict=True):
        for task, data in homework.answers.items():
            id = Kind.SOLUTION.id(pack.name, task, homework.student, homework.version)
            if id not in solutions or not solutions[id].is_made_from(homeworks[entry.id]):
                stale.append(Entry(id, decode(data), [homeworks[entry.id]]))
    return solutions | {passport.id: passport for passport in depot.put(stale)}


def _collection(pack: Pack, pile: Pile) -> Entry:
    body = {"students": pile.students, "strays": list(map(str, pile.strays))}
    contents = [(homework.student, homework.version, homework.hash) for homework in pile.homeworks]
    return Entry(Kind.COLLECTION.id(pack.name), body, hash=digest([body, contents, sorted(pack.tasks)]))
