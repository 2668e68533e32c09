"""The ASGI application: GraphQL, the static pages and the health check."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse

from attento.api.client import Attento
from attento.errors import AttentoError
from attento.graphql.access_control import AccessControl
from attento.graphql.endpoint import Endpoint
from attento.graphql.limits import Limits
from attento.graphql.pages import router
from attento.graphql.service import Service


def create_app(client: Attento, limits: Limits, token: str | None, link_token: str | None = None) -> Endpoint:
    service, access_control = Service(client, limits), AccessControl(token, link_token)

    @asynccontextmanager
    async def run_background_tasks(_: FastAPI) -> AsyncIterator[None]:
        watchers = service.watch_database(), service.watch_corrections(), service.preloader.watch_indexes()
        tasks = list(map(asyncio.create_task, watchers))
        yield
        for task in tasks:
            task.cancel()
        service.close()

    pages = FastAPI(lifespan=run_background_tasks, openapi_url=None)

    @pages.api_route("/health", methods=["GET", "HEAD"])
    async def get_health() -> JSONResponse:
        try:
            await service.cache.get_entries()
        except AttentoError:  # The route is unauthenticated, so the response omits the cause.
            return JSONResponse({"status": "unavailable"}, 503)
        status = service.preloader.get_status()
        return JSONResponse({"status": status}, 200 if status == "ready" else 503)

    @pages.get("/access")
    async def get_permissions(request: Request) -> JSONResponse:
        """Return the permissions of the request's token, so that the explorer stores only a valid one."""
        can_write = access_control.has_token(dict(request.scope["headers"]))
        permissions = {"read": can_write or token is None, "write": can_write, "fromLink": token is None}
        return JSONResponse(permissions, headers={"cache-control": "no-store"})

    pages.include_router(router)
    return Endpoint(service, access_control, pages)
