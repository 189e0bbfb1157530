"""Errors in OpenAI's shape."""

from aiohttp import web

from stillvoice_app.processes.messages import Failed, Stopped

_TYPES = {429: "rate_limit_error", 500: "server_error"}
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "2"}}
#: The engine's remedies speak of a glossary, and of choosing a model, which a request can't do.
_IN_THE_SERVERS_TERMS = "(The model is chosen where the server is started; 'keywords' is its glossary.)"


class Refusal(Exception):
    def __init__(self, status: int, message: str, param: str | None = None, code: str | None = None) -> None:
        """`param` is the field at fault."""
        super().__init__(message)
        self.status = status
        kind = _TYPES.get(status, "invalid_request_error")
        self.body = {"error": {"message": message, "type": kind, "param": param, "code": code}}

    def response(self) -> web.Response:
        response = web.json_response(self.body, status=self.status, headers=_HEADERS.get(self.status))
        # The rest of the upload may be on its way, or may never come.
        response.force_close()
        return response


def refusal_for(ending: Failed | Stopped) -> Refusal:
    match ending:
        case Failed(message, blames_model=True):
            return Refusal(404, message, "model", "model_not_found")
        case Failed(message, blames_file=True):
            return Refusal(400, message, "file")
        case Failed(message, blames_options=True):
            return Refusal(400, f"{message} {_IN_THE_SERVERS_TERMS}", code="unsupported_value")
        case Failed(message):
            return Refusal(500, message)
        case _:
            return Refusal(500, "The model stopped unexpectedly, and starts again for the next request.")
