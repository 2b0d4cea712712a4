"""Heavy libraries are installed only by those who use them."""

from importlib.util import find_spec
from pathlib import Path

from packcore.faults import Fault, Refusal


def require_extra(extra: str, module: str) -> None:
    """Call it before importing a module that only this extra installs."""
    if find_spec(module) is None:
        step = f"Install packcore with it: in packcore's checkout, pip install '.[{extra}]'"
        raise Refusal(Fault(Path("packcore"), "", f'This needs the "{extra}" extra. {step}'))
