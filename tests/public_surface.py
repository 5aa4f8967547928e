"""The public surface, as one promise a line. Run this file to add what is new to surface/promised.txt.

It never takes a line out: users rely on each.
"""

import dataclasses
import inspect
import json
import re
import typing
from enum import EnumType
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from types import UnionType

from pydantic import BaseModel
from typer.main import get_command

import plantclinic
from plantclinic.cli import app
from plantclinic.clinic import photo_evaluation, photo_trial
from plantclinic.clinic.answer_evaluation import AnswerEvaluator
from plantclinic.knowledge.documents.drafts import Options
from plantclinic.knowledge.retrieval.queries import Query
from plantclinic.results.answers import Question
from plantclinic.results.encoders import TrainingOptions
from plantclinic.results.entities import TaggerOptions
from plantclinic.settings import Settings
from plantclinic.web.app import create_app

PROMISED = Path(__file__).resolve().parent / "surface" / "promised.txt"
HEADING = "# Promised for ever: never change or delete a line. To add to it: python tests/public_surface.py"


def _names(options):
    """How a model is best trained may change, so those defaults are no promise."""
    return dict.fromkeys(options.model_fields, "")


# What reads each method's **keywords, which its signature does not show.
KEYWORDS = {
    "Answers.ask": [Question],
    "Answers.evaluate": [AnswerEvaluator.evaluate],
    "Cases.similar": [plantclinic.Findings],
    "Cases.train": [_names(TrainingOptions)],
    "Clinic.ask": [plantclinic.Answers.ask, Question],
    "Clinic.consult": [plantclinic.Case],
    "Clinic.evaluate_photos": [photo_evaluation.evaluate_photos, photo_trial.Options],
    "Clinic.evaluate_prescriptions": [
        photo_evaluation.evaluate_prescriptions,
        photo_evaluation._prescribed,
        dict.fromkeys(photo_evaluation._DETAILS, ""),
        photo_trial.Options,
    ],
    "Entities.train": [_names(TaggerOptions)],
    "Knowledge.add": [Options],
    "Knowledge.collect": [Options],
    "Knowledge.search": [Query],
}
_SPECIAL = ("__enter__", "__iter__", "__len__")


def promised():
    return {line for line in PROMISED.read_text("utf-8").splitlines() if line != HEADING}


def present(clinic):
    settings = (f"setting PLANTCLINIC_{name.upper()}" for name in Settings.model_fields)
    schema = create_app(clinic, accounts=True).openapi()
    return {
        *_python(clinic),
        *_errors(),
        *_command(get_command(app), "plantclinic"),
        *_api(schema),
        *settings,
    }


def _python(clinic):
    reached = {getattr(plantclinic, name): None for name in plantclinic.__all__}
    yield from (f"python {name}" for name in plantclinic.__all__)
    parts = {name: part for name, part in vars(clinic).items() if not name.startswith("_")}
    yield from (f"python Clinic.{name}: {type(part).__name__}" for name, part in parts.items())
    yield from _callable("Clinic", plantclinic.Clinic.__init__, reached)
    done = set()
    while waiting := [kind for kind in reached if kind not in done]:
        done.update(waiting)
        for kind in waiting:
            yield from _class(kind, reached)


def _class(kind, reached):
    name = kind.__name__
    if issubclass(kind, Exception):
        yield from (f"python {name} is a {base.__name__}" for base in kind.__mro__[1:-3])
    elif issubclass(kind, BaseModel):
        for field, about in kind.model_fields.items():
            yield from _typed(f"python {name}.{field}", about.annotation, reached)
    elif dataclasses.is_dataclass(kind):
        for field in dataclasses.fields(kind):
            yield from _typed(f"python {name}.{field.name}", field.type, reached)
    for base in filter(_is_ours, kind.__mro__):
        for member, value in vars(base).items():
            if member.startswith(("_", "model_")) and member not in _SPECIAL:
                continue
            if inspect.isfunction(function := getattr(value, "__func__", value)):
                if name in plantclinic.__all__:
                    yield from _callable(f"{name}.{member}", function, reached)
            elif isinstance(value, property):
                yield f"python {name}.{member} is a property"


def _callable(name, function, reached):
    signature = inspect.signature(function)
    parameters = [each for each in signature.parameters.values() if each.name not in ("self", "cls")]
    for place, each in enumerate(parameters, start=1):
        if each.kind is each.VAR_KEYWORD:
            named = {word: default for reader in KEYWORDS[name] for word, default in _keywords(reader)}
            new = named.keys() - signature.parameters.keys()
            yield from (f"python {name}() keyword {word}{named[word]}" for word in new)
        else:
            where = "keyword" if each.kind is each.KEYWORD_ONLY else f"argument {place}"
            star = "*" * (each.kind is each.VAR_POSITIONAL)
            yield f"python {name}() {where} {star}{each.name}{_default(each.default)}"
    named = [each for each in parameters if each.kind not in (each.VAR_KEYWORD, each.VAR_POSITIONAL)]
    yield _needs(f"python {name}()", (each.name for each in named if each.default is each.empty))
    yield from _typed(f"python {name}() returns", signature.return_annotation, reached)


def _keywords(reader):
    if isinstance(reader, dict):
        return reader.items()
    if inspect.isclass(reader):
        fields = reader.model_fields.items()
        return [(word, "" if each.is_required() else _default(each.get_default())) for word, each in fields]
    parameters = inspect.signature(reader).parameters.values()
    return [(each.name, _default(each.default)) for each in parameters if each.kind is each.KEYWORD_ONLY]


def _default(value):
    return "" if value is inspect.Parameter.empty or callable(value) else f" = {value!r}"


def _needs(subject, names):
    """On one line, so that one more is a change and no addition."""
    return f"{subject} needs {', '.join(sorted(names)) or 'nothing'}"


def _typed(subject, annotation, reached):
    """Each choice has a line of its own, as there may come more."""
    choices = []

    def words(kind):
        origin, parts = typing.get_origin(kind), typing.get_args(kind)
        if origin is typing.Annotated:
            return words(parts[0])
        if origin is typing.Literal:
            choices.extend(parts)
            return "choice"
        if origin in (typing.Union, UnionType):
            return " | ".join(sorted({*map(words, parts)}))
        if origin:
            return f"{origin.__name__}[{', '.join(map(words, parts))}]"
        if isinstance(kind, EnumType):
            choices.extend(each.value for each in kind)
            return "choice"
        if inspect.isclass(kind) and _is_ours(kind):
            reached[kind] = None
        return {type(None): "None", ...: "..."}.get(kind) or getattr(kind, "__name__", str(kind))

    yield f"{subject}: {words(annotation)}"
    yield from (f"{subject} may be {choice!r}" for choice in choices)


def _is_ours(kind):
    return kind.__module__.startswith("plantclinic.")


def _errors():
    """Only the modules that have an error of their own are imported, as some others need an extra."""
    folder = Path(plantclinic.__file__).parent
    for file in folder.rglob("*.py"):
        if re.search(r"^class \w+Error\(", file.read_text("utf-8"), re.MULTILINE):
            import_module(".".join(file.relative_to(folder.parent).with_suffix("").parts))
    kinds = [plantclinic.PlantClinicError]
    for kind in kinds:
        kinds += filter(_is_ours, kind.__subclasses__())
        yield f"error {kind.code}{f' is HTTP {kind.status}' if hasattr(kind, 'status') else ''}"
        if kind.__name__ in plantclinic.__all__:
            yield f"error {kind.code} is a {kind.__name__}"


def _command(command, path):
    if hasattr(command, "commands"):
        for name, each in command.commands.items():
            yield from _command(each, f"{path} {name}")
    yield _needs(f"cli {path}", (each.opts[0] for each in command.params if each.required))
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    for each in command.params:
        names = (
            [f"argument {arguments.index(each) + 1}"]
            if each in arguments
            else each.opts + each.secondary_opts
        )
        kind = typing.get_type_hints(inspect.unwrap(command.callback))[each.name]
        for name in names:
            yield from _typed(f"cli {path} {name}", kind, {})
        if each.default is not None and each.default is not False:
            yield f"cli {path} {names[0]} = {each.default}"


def _api(schema):
    models = schema["components"]["schemas"]
    for path, operations in schema["paths"].items():
        for method, operation in operations.items():
            yield from _route(f"api {method.upper()} {path}", operation, models)
    for name, model in models.items():
        if not name.startswith("Body_"):
            yield from _described(f"api model {name}", model)


def _route(route, operation, models):
    parameters, body = operation.get("parameters", []), operation.get("requestBody", {})
    needed = [each["name"] for each in parameters if each["required"]]
    for each in parameters:
        yield from _described(f"{route} {each['in']} {each['name']}", each["schema"])
    for media, content in body.get("content", {}).items():
        name = content["schema"].get("$ref", "").rpartition("/")[2]
        model = models.get(name, content["schema"])
        needed += model.get("required", [])
        yield from _described(
            f"{route} takes {media}", model if name.startswith("Body_") else content["schema"]
        )
    yield _needs(route, set(needed))
    for status, response in operation["responses"].items():
        if not status.endswith("XX"):
            for media, content in response.get("content", {"nothing": {}}).items():
                yield from _described(f"{route} gives {status} {media}", content.get("schema", {}))


def _described(subject, schema):
    choices = []

    def words(part):
        if "$ref" in part:
            return part["$ref"].rpartition("/")[2]
        if either := part.get("anyOf") or part.get("oneOf"):
            models = [words(each) for each in either if "$ref" in each]
            if len(models) > 1:  # There may come more, as of a job's results.
                choices.extend(models)
                either = [{"type": "object"} if "$ref" in each else each for each in either]
            return " | ".join(sorted({*map(words, either)}))
        choices.extend(part.get("enum", [part["const"]] if "const" in part else []))
        inner = part.get("items") or part.get("additionalProperties")
        kind = part.get("format", part.get("type", "any"))
        return f"{kind} of ({words(inner)})" if isinstance(inner, dict) else kind

    default = f" = {json.dumps(schema['default'], ensure_ascii=False)}" if "default" in schema else ""
    yield f"{subject}: {words(schema)}{default}"
    yield from (f"{subject} may be {choice!r}" for choice in choices)
    for name, part in schema.get("properties", {}).items():
        yield from _described(f"{subject} .{name}", part)


if __name__ == "__main__":
    with TemporaryDirectory() as home, plantclinic.Clinic(home) as opened:
        kept, found = promised(), present(opened)
    PROMISED.write_text("\n".join([HEADING, *sorted(kept | found), ""]), "utf-8")
    print(
        f"Added {len(found - kept)} promises.",
        *(f"Broken: {line}" for line in sorted(kept - found)),
        sep="\n",
    )
