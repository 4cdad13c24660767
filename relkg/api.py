"""Read-only REST routes, served on the app's port."""

from __future__ import annotations

import json
from collections.abc import Callable
from importlib.resources import files
from typing import Any

from starlette.datastructures import QueryParams
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Mount, Route

from relkg.domain.answers import Answer
from relkg.domain.relation import Relation
from relkg.errors import RelkgError, ServerError, StorageError
from relkg.store.views import Filter
from relkg.workspace import configuring
from relkg.workspace.graph import concepts, relations
from relkg.workspace.querying import asking
from relkg.workspace.review import history
from relkg.workspace.session import Store

PREFIX = "/api/v1"
_PAGE, _LARGEST_PAGE = 100, 1000
_SIMPLE = ("id", "subject", "relation_type", "object", "maturity", "answer", "scope")
_QUOTED = ("evidence", "opposing", "sources")
_PAGING = ("limit", "after", "detail", "type")


def _is_expert(query: QueryParams) -> bool:
    if query.get("detail", "simple") not in ("simple", "expert"):
        raise RelkgError("There is no such detail; choose simple or expert.")
    return query.get("detail") == "expert"


def _record(relation: Relation, expert: bool) -> dict[str, Any]:
    """Quotes are the costly part, so a list has them only on request."""
    return {name: value for name, value in relation.to_dict().items() if expert or name not in _QUOTED}


def _drilled(store: Store, relation: Relation) -> dict[str, Any]:
    return relation.to_dict() | {"decisions": [vars(line) for line in history.lines(store, relation.id)]}


def _answer(store: Store, request: Request) -> Any:
    query = request.query_params
    triple = [query.get(name) for name in ("subject", "type", "object")]
    if "question" in query and any(triple):
        raise RelkgError("Both a question and a triple were given; give one.")
    found: Answer
    if "question" in query:
        found = asking.ask(store, query["question"], configuring.options_for(store.config()))
    else:
        found = asking.look_up(store, *triple)

    def shown(relation: Relation) -> dict[str, Any]:
        return _drilled(store, relation) if expert else {name: getattr(relation, name) for name in _SIMPLE}

    expert = _is_expert(query)
    return vars(found) | {name: list(map(shown, getattr(found, name))) for name in ("relations", "history")}


def _page(store: Store, query: QueryParams, maturity: str | None, concept: str | None = None) -> dict[str, Any]:
    limit, expert = query.get("limit", str(_PAGE)), _is_expert(query)
    if not (limit.isdecimal() and len(limit) < 6 and 1 <= int(limit) <= _LARGEST_PAGE):
        raise RelkgError(f"The limit must be a whole number from 1 to {_LARGEST_PAGE}; correct it.")
    where = Filter(
        maturities=(relations.known_maturity(maturity),) if maturity else (),
        types=(store.config().types.known(query["type"]),) if "type" in query else (),
        concept=concept,
    )
    found, more = relations.page(store, where, query.get("after", ""), int(limit), evidence=expert)
    return {"items": [_record(each, expert) for each in found], "next": found[-1].id if more else None}


def _relations(store: Store, request: Request) -> Any:
    return _page(store, request.query_params, request.query_params.get("maturity"))


def _edges(store: Store, request: Request) -> Any:
    return _page(store, request.query_params, "VALIDATED")


def _relation(store: Store, request: Request) -> Any:
    if found := relations.get(store, request.path_params["id"]):
        return _drilled(store, found)
    raise HTTPException(404, "There is no relation with that id; take one from /relations.")


def _neighbours(store: Store, request: Request) -> Any:
    name, maturity = request.path_params["name"], request.query_params.get("maturity", "VALIDATED")
    try:
        concept = concepts.get(store, name) or concepts.named(store, name)
    except StorageError:
        raise
    except RelkgError as error:
        raise HTTPException(404, str(error)) from error
    page = _page(store, request.query_params, None if maturity == "any" else maturity, concept.key)
    ends = ((item, end) for item in page["items"] for end in ("subject", "object") if item[f"{end}_id"] != concept.id)
    others = {i[f"{end}_id"]: {"id": i[f"{end}_id"], "name": i[end], "type": i[f"{end}_type"]} for i, end in ends}
    about = {name: value for name, value in vars(concept).items() if name != "key"}
    return {"concept": about, "neighbours": list(others.values()), **page}


def _health(store: Store, _: Request) -> Any:
    store.config()  # Fails if the database does.
    return {"status": "ok"}


def _description(_store: Store, request: Request) -> Any:
    description = json.loads((files("relkg") / "openapi.json").read_text(encoding="utf-8"))
    return description | {"servers": [{"url": request.url.path.removesuffix("/openapi.json")}]}


_ROUTES: dict[str, tuple[Callable[[Store, Request], Any], tuple[str, ...]]] = {
    "/answer": (_answer, ("question", "subject", "type", "object", "detail")),
    "/relations": (_relations, (*_PAGING, "maturity")),
    "/relations/{id}": (_relation, ()),
    "/edges": (_edges, _PAGING),
    "/concepts/{name:path}/neighbours": (_neighbours, (*_PAGING, "maturity")),
    "/health": (_health, ()),
    "/openapi.json": (_description, ()),
}


def routes(store: Store, base_path: str = "") -> list[BaseRoute]:
    prefix = base_path + PREFIX

    def endpoint(handler: Callable[[Store, Request], Any], allowed: tuple[str, ...]) -> Callable[[Request], Response]:
        def respond(request: Request) -> Response:
            try:
                # A misspelt filter that was ignored would give a wrong answer.
                if unknown := set(request.query_params) - set(allowed):
                    raise RelkgError(f"There is no parameter '{min(unknown)}'; see {prefix}/openapi.json.")
                return JSONResponse(handler(store, request))
            except HTTPException as error:
                return JSONResponse({"error": error.detail}, error.status_code)
            except RelkgError as error:
                return JSONResponse(
                    {"error": str(error)}, 503 if isinstance(error, StorageError | ServerError) else 400
                )

        return respond

    def missing(_: Request) -> Response:
        return JSONResponse({"error": f"There is no such route; see {prefix}/openapi.json."}, 404)

    known = [Route(path, endpoint(*route)) for path, route in _ROUTES.items()]
    return [Mount(prefix, routes=[*known, Route("/{rest:path}", missing)])]
