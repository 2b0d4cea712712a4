"""Only what its author has approved is graded."""

from packcore.documents import save
from packcore.faults import Fault, Refusal
from packcore.pack.coverage import coverage_faults, task_faults
from packcore.pack.manifest import installed
from packcore.pack.pack import Pack
from packcore.pack.state import State


def approve(pack: Pack, *, tasks: bool = True) -> None:
    """Approving the domain alone leaves the task set tied to the domain that it was made for."""
    state = pack.state.model_copy(update={"domain_approved": pack.domain.content_hash})
    if tasks:
        state = state.model_copy(update={"tasks_approved": pack.tasks_hash, "tasks_domain_hash": state.domain_approved})
    if not (pack.folder / "manifest.json").exists():
        save(installed(), pack.folder / "manifest.json")
    save(state, pack.folder / "state.json")


def submit_tasks(pack: Pack) -> None:
    """Say which domain the tasks were drafted for. Their approval is withdrawn, so this can never approve a pack."""
    state = State(domain_approved=pack.state.domain_approved, tasks_domain_hash=pack.domain.content_hash)
    save(state, pack.folder / "state.json")


def misfits(pack: Pack) -> list[Fault]:
    """Where the tasks do not fit the domain. That is no bar to approving the domain, from which they are redrafted."""
    tasks = list(pack.tasks.values())
    of_domain = set(coverage_faults(pack.domain, None, pack.folder))
    found = [*task_faults(tasks, pack.domain, pack.folder), *coverage_faults(pack.domain, tasks, pack.folder)]
    return [fault for fault in found if fault not in of_domain]


def why_unapproved(pack: Pack) -> Fault | None:
    if pack.state == State():
        place, why = "", "This pack is not approved."
    elif pack.state.domain_approved != pack.domain.content_hash:
        place, why = "domain_approved", "domain.json has changed since it was approved, so the task set is stale."
    elif pack.state.tasks_approved != pack.tasks_hash:
        place, why = "tasks_approved", "The tasks, as they are now, are not approved."
    elif pack.state.tasks_domain_hash != pack.domain.content_hash:
        place, why = "tasks_domain_hash", "The task set is stale: it was approved for another domain."
    else:
        return None
    return Fault(pack.folder / "state.json", place, f"{why} Look it over, then run `packcore approve {pack.name}`.")


def require_approval(pack: Pack) -> None:
    if fault := why_unapproved(pack):
        raise Refusal(fault)
