"""Read-only REST routes, served on the app's port. They and their OpenAPI description derive from `Queries`."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from functools import cache, partial
from importlib.metadata import version
from typing import Any, get_type_hints

from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError, create_model
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Mount, Route

from relkg import fault_log
from relkg.errors import NotFoundError, RelkgError, ServerError, StorageError
from relkg.workspace.querying.queries import Queries
from relkg.workspace.session import Store

PREFIX = "/api/v1"
ROUTES: dict[str, Callable[..., Any]] = {
    "/answer": Queries.answer,
    "/path": Queries.path,
    "/duties": Queries.duties,
    "/search": Queries.search,
    "/relations": Queries.relations,
    "/relations/{id}": Queries.relation,
    "/edges": Queries.edges,
    "/concepts/{name:path}/neighbours": Queries.neighbours,
    "/health": Queries.health,
}
_STATUS = {NotFoundError: 404, StorageError: 503, ServerError: 503, RelkgError: 400}
_ERROR = {"type": "object", "properties": {"error": {"type": "string"}}, "required": ["error"]}


def routes(store: Store, base_path: str = "") -> list[BaseRoute]:
    prefix, queries = base_path + PREFIX, Queries(store)

    def respond(query: Callable[..., Any], request: Request) -> Response:
        try:
            given = _parameters(query).model_validate({**request.query_params, **request.path_params})
        except ValidationError as error:
            name, cause = error.errors()[0]["loc"][0], error.errors()[0]["msg"].lower()
            return JSONResponse(
                {"error": f"The parameter '{name}' is wrong ({cause}); see {prefix}/openapi.json."}, 400
            )
        try:
            return JSONResponse(query(queries, **vars(given)))
        except RelkgError as error:
            return JSONResponse(
                {"error": str(error)}, next(_STATUS[kind] for kind in _STATUS if isinstance(error, kind))
            )
        except Exception as error:
            return JSONResponse({"error": fault_log.sentence_for(error, "The query")}, 500)

    def describe(_: Request) -> Response:
        return JSONResponse(description() | {"servers": [{"url": prefix}]})

    def missing(_: Request) -> Response:
        return JSONResponse({"error": f"There is no such route; see {prefix}/openapi.json."}, 404)

    known = [Route(path, partial(respond, query), methods=["GET"], name=path) for path, query in ROUTES.items()]
    return [Mount(prefix, routes=[*known, Route("/openapi.json", describe), Route("/{rest:path}", missing)])]


@cache
def _parameters(query: Callable[..., Any]) -> type[BaseModel]:
    """An unknown parameter is refused, since a misspelt filter that was ignored would give a wrong answer."""
    hints = get_type_hints(query, include_extras=True)
    _self, *parameters = inspect.signature(query).parameters.values()
    fields: Any = {
        each.name: (hints[each.name], ... if each.default is each.empty else each.default) for each in parameters
    }
    return create_model(query.__name__, __config__=ConfigDict(extra="forbid"), **fields)


@cache
def description() -> dict[str, Any]:
    replies, definitions = TypeAdapter.json_schemas(
        [(path, "serialization", TypeAdapter(get_type_hints(query)["return"])) for path, query in ROUTES.items()],
        ref_template="#/components/schemas/{model}",
    )

    def reply(what: str, schema: Any) -> dict[str, Any]:
        return {"description": what, "content": {"application/json": {"schema": schema}}}

    def operation(path: str, query: Callable[..., Any]) -> dict[str, Any]:
        described = _parameters(query).model_json_schema()
        parameters = [
            {
                "name": name,
                "in": "path" if f"{{{name}" in path else "query",
                "required": name in described.get("required", ()),
                "schema": schema,
            }
            for name, schema in described["properties"].items()
        ]
        responses = {"200": reply("OK", replies[path, "serialization"]), "default": reply("What went wrong.", _ERROR)}
        return {
            "operationId": query.__name__,
            "summary": query.__doc__,
            "parameters": parameters,
            "responses": responses,
        }

    return {
        "openapi": "3.1.0",
        "info": {"title": "relkg", "version": version("relkg")},
        "security": [{}, {"token": []}],
        "paths": {path.replace(":path", ""): {"get": operation(path, query)} for path, query in ROUTES.items()},
        "components": {
            "schemas": definitions["$defs"],
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }
