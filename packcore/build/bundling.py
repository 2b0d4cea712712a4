"""The step behind `doit bundle:<pack>`. The default build never imports what it needs."""

from dataclasses import dataclass

from packcore.build.steps import Step
from packcore.depot.store import Depot
from packcore.pack.pack import Pack


@dataclass(frozen=True)
class Bundle(Step):
    """the handout was written from the pack as it is"""

    pack: Pack

    def is_done(self, depot: Depot) -> bool:
        from packcore.runner.bundle import is_bundled

        return is_bundled(self.course, self.pack)

    def run(self, depot: Depot) -> None:
        from packcore.runner.bundle import write_bundle

        print(f"The handout is in {write_bundle(self.course, self.pack).as_posix()}/.")
