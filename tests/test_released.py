"""Programs written against a release keep working: its names, signatures, flags and JSON fields stay.

Each file in `fixtures/released/` describes one release and is never rewritten. To describe this checkout:
`python -m tests.test_released > tests/fixtures/released/NAME.json`.
"""

import argparse
import contextlib
import dataclasses
import importlib
import inspect
import io
import json
import re
from pathlib import Path
from unittest import mock

import pytest

import stillvoice
from stillvoice import Notice, Segment, Transcript, Word, exports
from stillvoice_app import cli

RELEASES = sorted((Path(__file__).parent / "fixtures" / "released").glob("*.json"))
PUBLIC = {
    "stillvoice": stillvoice.__all__,
    "stillvoice.exports": exports.__all__,
    "stillvoice.doubts": ["Place", "places_to_check"],
}
#: Changed on purpose, each with its upgrade step in CHANGELOG.md.
CHANGED = {"stillvoice transcribe -f"}
#: The default models, as released and as they are now. Their upgrade steps are there too.
OLD_MODELS, NEW_MODEL = "'small'|'base'", "'auto'"
PROTOCOLS = ("__iter__", "__next__", "__enter__", "__exit__")


def parameters(function):
    """[name, kind, default] for each; a required one has no default."""
    return [
        [p.name, p.kind.name, *([] if p.default is p.empty else [repr(p.default)])]
        for p in inspect.signature(function).parameters.values()
    ]


def describe(thing):
    if inspect.isfunction(thing):
        return {"parameters": parameters(thing)}
    if not inspect.isclass(thing):
        return {"has": list(thing)}
    if issubclass(thing, Exception):
        return {"has": [base.__name__ for base in thing.__mro__]}
    members = [name for name in dir(thing) if not name.startswith("_") or name in PROTOCOLS]
    fields = [field.name for field in dataclasses.fields(thing)] if dataclasses.is_dataclass(thing) else []
    # Only an Engine makes a Transcription.
    made_by_users = thing is not stillvoice.Transcription
    return {
        "has": sorted({*members, *fields}),
        **({"parameters": parameters(thing)} if made_by_users else {}),
    }


def python_names():
    for module, names in PUBLIC.items():
        for name in names:
            thing = getattr(importlib.import_module(module), name)
            yield f"{module}.{name}", describe(thing)
            for method, function in inspect.getmembers(thing, inspect.isfunction):
                if not method.startswith("_"):
                    yield f"{module}.{name}.{method}", describe(function)


def flags(parser, command="stillvoice"):
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for name, child in action.choices.items():
                yield from flags(child, f"{command} {name}")
        else:
            for name in action.option_strings or [action.dest.upper()]:
                facts = {"takes": action.nargs, "default": repr(action.default), "required": action.required}
                yield f"{command} {name}", {**facts, "has": list(action.choices or ())}


def command_line_parser():
    with mock.patch.object(argparse.ArgumentParser, "parse_args", autospec=True) as parse:
        parse.side_effect = SystemExit
        cli.main(["--version"])
    return parse.call_args.args[0]


def json_fields(value, place):
    yield place, {"type": type(value).__name__}
    if isinstance(value, dict):
        for key, item in value.items():
            yield from json_fields(item, f"{place}.{key}")
    elif isinstance(value, list) and value:
        yield from json_fields(value[0], f"{place}[]")


def surface():
    words = (Word(" Hello", 0.0, 1.0, 0.1),)
    transcript = Transcript(
        (Segment(0.0, 1.0, " Hello", words, language="en", speaker="A", flags=("low_confidence",)),),
        language="en",
        language_probability=0.9,
        notices=(Notice("missed_speech", "Listen.", 1.0, 2.0),),
    )
    with contextlib.redirect_stdout(io.StringIO()) as listing:
        cli.main(["models", "list", "--json"])
    return {
        **dict(python_names()),
        **dict(flags(command_line_parser())),
        **dict(json_fields(json.loads(exports.render(transcript, "json")), "transcript JSON")),
        **dict(json_fields(json.loads(listing.getvalue()), "models JSON")),
    }


def accepts_old_calls(old, new):
    added = [parameter for parameter in new if parameter not in old]
    optional = all(len(parameter) == 3 or parameter[1].startswith("VAR") for parameter in added)
    positional = [parameter for parameter in old if parameter[1].startswith("POSITIONAL")]
    return optional and new[: len(positional)] == positional and all(parameter in new for parameter in old)


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.stem)
def test_everything_that_was_released_is_still_there(release):
    today = surface()
    for name, facts in json.loads(re.sub(OLD_MODELS, NEW_MODEL, release.read_text("utf-8"))).items():
        assert name in today, f"{name} is gone"
        for fact, old in () if name in CHANGED else facts.items():
            new = today[name][fact]
            if fact == "parameters":
                assert accepts_old_calls(old, new), name
            elif fact == "has":
                assert set(old) <= set(new), name
            else:
                assert new == old, f"{name}: {fact}"


if __name__ == "__main__":
    lines = (f"{json.dumps(name)}: {json.dumps(facts)}" for name, facts in surface().items())
    print("{\n" + ",\n".join(lines) + "\n}")
