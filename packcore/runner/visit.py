"""One request to the site: who sent it, in which language to answer, and what it is about."""

import asyncio
from dataclasses import dataclass
from functools import cached_property
from typing import cast

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse

from packcore.pack.mistakes import Language
from packcore.runner.desk import Desk
from packcore.runner.pages import render
from packcore.runner.practice import Practice

KEY_COOKIE = "packcore-key"
UPDATING = "This practice is being updated, and takes no answers just now. Your draft is kept: try again in a minute."
NOT_FOUND = "There is no such page."

_SENDING_SECONDS = 20


@dataclass
class Visit:
    request: Request
    practice: Practice

    @cached_property
    def visitor(self) -> str | None:
        return self.practice.student or self.practice.shelf.holder(self.request.cookies.get(KEY_COOKIE, ""))

    @property
    def student(self) -> str:
        if not self.practice.is_open:
            raise HTTPException(503, UPDATING)
        if self.visitor is None:
            raise HTTPException(403, "Open the private link that your teacher gave you.")
        return self.visitor

    @cached_property
    def desk(self) -> Desk:
        name = self.request.path_params["pack"]
        if name in self.practice.shelf.closed:
            raise HTTPException(503, UPDATING)
        if name not in self.practice.desks:
            raise HTTPException(404, NOT_FOUND)
        return self.practice.desks[name]

    @property
    def task(self) -> str:
        task: str = self.request.path_params["task"]
        if task not in self.desk.public.tasks:
            raise HTTPException(404, NOT_FOUND)
        return task

    @property
    def language(self) -> Language:
        """The student's choice, or else the language of the pack."""
        chosen, desks = self.request.cookies.get("packcore-language"), self.practice.desks
        if chosen in ("en", "ru"):
            return cast(Language, chosen)
        desk = desks.get(self.request.path_params.get("pack", "")) or next(iter(desks.values()), None)
        return desk.public.language if desk else "en"

    async def answer(self) -> bytes:
        """The SQL that was sent. It is read no further than the size limit."""
        kilobytes, content = self.desk.course.settings.limits.answer_kb, bytearray()
        try:
            async with asyncio.timeout(_SENDING_SECONDS):
                async for chunk in self.request.stream():
                    content += chunk
                    if len(content) > kilobytes * 1024:
                        raise HTTPException(413, f"It is over the size limit of {kilobytes} KB.")
        except (TimeoutError, ClientDisconnect):
            raise HTTPException(408, "Your answer did not arrive whole. Send it again.") from None
        if not content.strip():
            raise HTTPException(422, "Write some SQL first.")
        return bytes(content)

    def name_of(self, student: str) -> str:
        row = (self.practice.shelf.course.roster or {}).get(student, {})
        return row.get("name") or row.get("фио") or row.get("имя") or student

    def page(self, template: str, status: int = 200, **values: object) -> HTMLResponse:
        mode = self.request.cookies.get("packcore-mode")
        name = self.visitor and self.practice.student is None and self.name_of(self.visitor)
        html = render(template, self.language, mode=mode if mode in ("light", "dark") else None, name=name, **values)
        return HTMLResponse(html, status)
