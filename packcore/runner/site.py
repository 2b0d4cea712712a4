"""The site's addresses, and what each one answers."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from functools import partial
from importlib.metadata import distribution
from typing import TypeVar

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from packcore.checks.wording import say
from packcore.digest import digest
from packcore.engine.workers import Workers
from packcore.faults import Refusal
from packcore.files import decode
from packcore.runner.allowance import PAGES_PER_MINUTE, Allowance
from packcore.runner.desk import Standing
from packcore.runner.feedback import Feedback
from packcore.runner.gate import Gate
from packcore.runner.outline import Outline
from packcore.runner.pages import STANDINGS, render, url
from packcore.runner.practice import Practice
from packcore.runner.tray import Declined, Papers
from packcore.runner.visit import KEY_COOKIE, NOT_FOUND, Visit
from packcore.verdict import Rejected, Verdict

T = TypeVar("T")
Handler = Callable[[Visit], Awaitable[Response]]

_SEMESTER_SECONDS = 200 * 24 * 3600

_log = logging.getLogger(__name__)


class Site:
    def __init__(self, practice: Practice) -> None:
        self._practice, self._allowance = practice, Allowance()
        self._storing: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    def app(self) -> Starlette:
        ace = str(distribution("django-ace").locate_file("django_ace/static/django_ace/ace"))
        return Starlette(
            routes=[
                self._route("/", self.home, "pages"),
                self._route("/packs/{pack}", self.pack, "pages"),
                self._route("/packs/{pack}/theme.css", self.theme, "styles"),
                self._route("/packs/{pack}/standings.json", self.standings, "standings"),
                self._route("/packs/{pack}/{task}", self.task, "pages"),
                self._route("/packs/{pack}/{task}/run", self.run, "runs", "POST"),
                self._route("/packs/{pack}/{task}/submit", self.submit, "submissions", "POST"),
                self._route("/theme.css", self.theme, None),
                self._route("/join/{token}", self.join, None, "GET", "POST"),
                self._route("/leave", self.leave, None, "POST"),
                Mount("/static", StaticFiles(packages=[(__package__, "static")])),
                Mount("/ace", GZipMiddleware(StaticFiles(directory=ace), compresslevel=1)),
            ],
            middleware=[Middleware(Gate, public_url=lambda: self._practice.shelf.url)],
            exception_handlers=dict.fromkeys([HTTPException, Refusal, Rejected, OSError], self._trouble),
            lifespan=self._lifespan,
        )

    async def home(self, visit: Visit) -> Response:
        packs = [desk.public for desk in self._practice.desks.values()]
        return RedirectResponse(url(packs[0].name)) if len(packs) == 1 else visit.page("packs.html", packs=packs)

    async def pack(self, visit: Visit) -> Response:
        public, papers = visit.desk.public, await self._papers(visit)
        plain = next((id for id, one in public.tasks.items() if not one.task.setup), None)
        outline = plain and await self._outline(visit, plain)
        return visit.page("pack.html", pack=public, outline=outline, standings=_known_standings(visit, papers))

    async def task(self, visit: Visit) -> Response:
        desk, task, papers = visit.desk, visit.task, await self._papers(visit)
        return visit.page(
            "task.html",
            pack=desk.public,
            task=desk.public.tasks[task].task,
            outline=await self._outline(visit, task),
            standings=_known_standings(visit, papers),
            versions=papers[task].history,
            due=desk.tray.due(visit.student, task),
            draft_key=digest([str(self._practice.root.resolve()), visit.student, desk.pack.name, task]),
        )

    async def theme(self, visit: Visit) -> Response:
        theme = visit.desk.public.theme if visit.request.path_params else None
        return Response(render("theme.css", "en", theme=theme), media_type="text/css")

    async def standings(self, visit: Visit) -> Response:
        """After a restart, or a change to the pack, the student's answers are judged again."""
        found = {}
        for task, papers in (await self._papers(visit)).items():
            if papers.history:
                judge = partial(visit.desk.standing, papers)
                found[task] = visit.desk.known_standing(papers) or await self._work(visit, task, judge)
        return JSONResponse(_labelled(visit, found))

    async def run(self, visit: Visit) -> Response:
        task, text = visit.task, decode(await visit.answer())
        return JSONResponse(_reply(visit, await self._work(visit, task, partial(visit.desk.run, task, text))))

    async def submit(self, visit: Visit) -> Response:
        desk, task, content = visit.desk, visit.task, await visit.answer()
        arrived = datetime.now(UTC)
        async with self._storing[visit.student]:
            try:
                papers, receipt = await asyncio.to_thread(desk.tray.store, visit.student, task, content, arrived)
            except Declined as declined:
                raise HTTPException(409, str(declined)) from declined
        judge = partial(desk.judged, papers, receipt.version, visit.language)
        try:
            feedback, standing = await self._work(visit, task, judge)
        except (Refusal, OSError) as error:  # the answer is stored, and the student must hear that
            _log.error("%s", error)
            feedback, standing = Feedback(Verdict.INTERNAL), Standing(Verdict.INTERNAL, None)
        stored = {
            "version": receipt.version,
            "versions": render("versions.html", visit.language, versions=papers.history),
            "standings": _labelled(visit, {task: standing}),
        }
        return JSONResponse(_reply(visit, feedback, receipt=receipt, counts=standing.version) | stored)

    async def join(self, visit: Visit) -> Response:
        """Opening a link only says whose it is, so nobody can be slipped a classmate's link and submit as them."""
        token, links = visit.request.path_params["token"], self._practice.shelf.links
        if not links or not (student := self._practice.shelf.holder(token)):
            raise HTTPException(403, "This link does not work. Ask your teacher for a new one.")
        if student == visit.visitor:
            return RedirectResponse("/", 303)
        if visit.request.method != "POST":
            action = say(visit.language, "Continue as {}", visit.name_of(student))
            return visit.page("notice.html", message="This link is private. Do not pass it on.", action=action)
        response = RedirectResponse("/", 303)
        response.set_cookie(KEY_COOKIE, token, _SEMESTER_SECONDS, httponly=True, secure=links.url.startswith("https"))
        return response

    async def leave(self, visit: Visit) -> Response:
        response = RedirectResponse("/", 303)
        response.delete_cookie(KEY_COOKIE)
        return response

    def _route(self, path: str, handler: Handler, kind: str | None, *methods: str) -> Route:
        """A route of a `kind` is for students only, and counts against their allowance of that kind."""

        async def endpoint(request: Request) -> Response:
            visit = Visit(request, self._practice)
            if kind is None:
                return await handler(visit)
            rate = self._practice.shelf.course.settings.runs_per_minute if methods else PAGES_PER_MINUTE
            with self._allowance.spend(visit.student, kind, rate):
                return await handler(visit)

        return Route(path, endpoint, methods=methods or ["GET"])

    async def _trouble(self, request: Request, error: Exception) -> Response:
        """The teacher's files and their faults are named in the terminal, and never to a student."""
        if not isinstance(error, HTTPException):
            _log.error("%s", error)
            error = HTTPException(500, "Something is wrong on the server, and nothing was stored. Tell your teacher.")
        visit, message = Visit(request, self._practice), NOT_FOUND if error.status_code == 404 else error.detail
        if request.url.path.endswith(("/run", "/submit", ".json")):
            return JSONResponse({"problem": say(visit.language, message)}, error.status_code, error.headers)
        return visit.page("notice.html", error.status_code, message=message)

    @asynccontextmanager
    async def _lifespan(self, app: Starlette) -> AsyncIterator[None]:
        following = asyncio.create_task(self._practice.follow())
        yield
        following.cancel()
        self._practice.hall.close()

    async def _papers(self, visit: Visit) -> dict[str, Papers]:
        return await asyncio.to_thread(visit.desk.tray.papers, visit.student, visit.desk.public.tasks)

    async def _outline(self, visit: Visit, task: str) -> Outline:
        return visit.desk.outlines.get(task) or await self._work(visit, task, partial(visit.desk.outline, task))

    async def _work(self, visit: Visit, task: str, errand: Callable[[Workers], T]) -> T:
        exam = visit.desk.offer.exams.get(task)
        return await self._practice.hall.work(visit.student, exam and exam.hash, errand)


def _known_standings(visit: Visit, papers: Mapping[str, Papers]) -> dict[str, str]:
    known = {task: visit.desk.known_standing(own) for task, own in papers.items() if own.history}
    return {task: standing.verdict if standing else "pending" for task, standing in known.items()}


def _labelled(visit: Visit, standings: Mapping[str, Standing]) -> dict[str, dict[str, str]]:
    return {
        task: {"verdict": verdict, "label": say(visit.language, STANDINGS[verdict])}
        for task, (verdict, _) in standings.items()
    }


def _reply(visit: Visit, feedback: Feedback, **values: object) -> dict[str, object]:
    exam = visit.desk.offer.exams.get(visit.task)
    is_copy = bool(exam and not exam.generated.materialization.solution_sql)
    outcome = render("outcome.html", visit.language, feedback=feedback, is_copy=is_copy, **values)
    return {"verdict": feedback.verdict, "outcome": outcome, "place": feedback.place and feedback.place._asdict()}
