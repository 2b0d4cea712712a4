"""TaskScore → UserScore → FinalScore."""

from collections.abc import Sequence
from typing import TypeVar

from packcore.grading.scoring.scores import FinalScore, TaskScore, UserScore, tidy
from packcore.grading.settings import Settings

S = TypeVar("S", TaskScore, UserScore)


def user_score(pack: str, student: str, tasks: Sequence[TaskScore], settings: Settings) -> UserScore:
    dropped = _lowest(tasks, settings.packs[pack].drop_lowest if pack in settings.packs else 0)
    kept = [task for task in tasks if task not in dropped]
    return UserScore(pack, student, *_sums(kept), tuple(task.task for task in dropped))


def final_score(student: str, packs: Sequence[UserScore], settings: Settings) -> FinalScore:
    dropped = _lowest(packs, settings.final.drop_lowest)
    kept = [pack for pack in packs if pack not in dropped]
    score, max_score = _sums(kept)
    percent = None if score is None else _percent([pack for pack in kept if pack.max_score], settings)
    return FinalScore(student, score, max_score, percent, grade_of(percent, settings), tuple(p.pack for p in dropped))


def grade_of(percent: float | None, settings: Settings) -> str | None:
    scale = settings.final.scale
    reached = [grade for grade, least in scale.items() if percent is not None and percent >= least]
    return max(reached, key=scale.__getitem__, default=None)


def unweighted(packs: Sequence[str], settings: Settings) -> list[str]:
    """The packs that lack a weight while others have one. No percent can be worked out then."""
    weighted = {name for name, scoring in settings.packs.items() if scoring.weight is not None}
    return [pack for pack in packs if pack not in weighted] if weighted else []


def _percent(packs: Sequence[UserScore], settings: Settings) -> float | None:
    if unweighted([pack.pack for pack in packs], settings):
        return None
    given = [settings.packs[pack.pack].weight if pack.pack in settings.packs else None for pack in packs]
    weights = [pack.max_score if weight is None else weight for pack, weight in zip(packs, given, strict=True)]
    earned = sum(weight * _share(pack) for pack, weight in zip(packs, weights, strict=True))
    return tidy(round(100 * earned / sum(weights), 2)) if any(weights) else None


def _lowest(scores: Sequence[S], count: int) -> list[S]:
    """By share of their points, and of equals the heavier. One always stays, and none goes while any is unscored."""
    if not count or any(one.score is None for one in scores):
        return []
    worth_points = [one for one in scores if one.max_score]
    return sorted(worth_points, key=lambda one: (_share(one), -one.max_score))[: min(count, len(worth_points) - 1)]


def _share(one: TaskScore | UserScore) -> float:
    return (one.score or 0) / one.max_score


def _sums(scores: Sequence[S]) -> tuple[float | None, float]:
    points = [one.score for one in scores]
    return None if None in points else tidy(sum(filter(None, points))), tidy(sum(one.max_score for one in scores))
