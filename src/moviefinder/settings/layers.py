"""Read the layers of configuration and merge them, each over the one before."""

import io
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml
from dotenv.parser import parse_stream
from platformdirs import user_data_path
from pydantic import BaseModel

from moviefinder.errors import ConfigError
from moviefinder.settings.decoding import decode
from moviefinder.settings.resources import packaged

Tree = dict[str, Any]

_PREFIX = "MOVIEFINDER_"
_USUAL_VARIABLES = {
    "OPENAI_API_KEY": "llm.api_key",
    "OPENAI_BASE_URL": "llm.base_url",
    "OPENAI_API_VERSION": "llm.azure_api_version",
    "AZURE_OPENAI_API_VERSION": "llm.azure_api_version",
    "AZURE_OPENAI_ENDPOINT": "llm.azure_endpoint",
    "AZURE_OPENAI_API_KEY": "llm.azure_api_key",
    "TMDB_API_KEY": "tmdb.api_key",
    "QDRANT_URL": "qdrant.url",
    "QDRANT_API_KEY": "qdrant.api_key",
    "MONGO_CONNECTION_STRING": "documentdb.connection_string",
    "MONGO_CLUSTER_NAME": "documentdb.cluster_name",
    "MONGO_DB_NAME": "documentdb.database",
    "MONGO_DB_COLLECTION": "documentdb.collection",
    "USE_PASSWORDLESS": "documentdb.passwordless",
    "VECTOR_INDEX_ALGORITHM": "documentdb.index",
    "VECTOR_SIMILARITY": "documentdb.similarity",
    "IVF_NUM_LISTS": "documentdb.num_lists",
    "HNSW_M": "documentdb.m",
    "HNSW_EF_CONSTRUCTION": "documentdb.ef_construction",
    "LANGSMITH_WORKSPACE_ID": "tracing.workspace_id",
    "LANGSMITH_TRACING": "tracing.enabled",
    "LANGSMITH_API_KEY": "tracing.api_key",
    "LANGSMITH_ENDPOINT": "tracing.endpoint",
    "LANGSMITH_PROJECT": "tracing.project",
}


def defaults() -> Tree:
    return _read_yaml(packaged("config.yaml"))


def merge_layers(arguments: Tree) -> Tree:
    dotenv = _read_dotenv(Path(".env"))
    overrides = merge(merge(_from_variables(dotenv), _from_variables(os.environ)), arguments)
    home = overrides.get("home") or user_data_path("moviefinder", appauthor=False)
    overrides["home"] = home = Path(home).expanduser().absolute()
    tree = defaults()
    if os.path.exists(home / "config.yaml"):  # noqa: PTH110 - Path.exists raises when access is denied
        tree = merge(tree, _read_yaml(home / "config.yaml"))
    if named := overrides.setdefault("config", None):
        tree = merge(tree, _read_yaml(Path(named).expanduser()))
    return merge(tree, overrides)


def merge(lower: Tree, upper: Tree) -> Tree:
    merged = dict(lower)
    for key, given in upper.items():
        value = given.model_dump() if isinstance(given, BaseModel) else given
        # A heading with all its keys commented out reads as null.
        if isinstance(merged.get(key), dict) and isinstance(value, dict | None):
            value = merge(merged[key], value or {})
        merged[key] = value
    return merged


def _from_variables(variables: Mapping[str, str]) -> Tree:
    paths = [(path, variables.get(name, "")) for name, path in _USUAL_VARIABLES.items()]
    paths += [
        (name[len(_PREFIX) :].lower().replace("__", "."), value)
        for name, value in variables.items()
        if name.startswith(_PREFIX) and ("__" in name or name.endswith(("R_HOME", "R_CONFIG")))
    ]
    tree: Tree = {}
    for path, text in paths:
        if text.strip():
            value = _parse_variable(path, text.strip())
            for key in reversed(path.split(".")):
                value = {key: value}
            tree = merge(tree, value)
    return tree


def _parse_variable(path: str, text: str) -> Any:
    if text != "null" and not text.startswith(("[", "{")):
        return text
    try:
        return yaml.safe_load(text)
    except yaml.YAMLError:
        raise ConfigError(f"The variable for {path} is not a valid JSON list or object.") from None


def _read_text(path: Path) -> str:
    try:
        content = path.read_bytes()
    except OSError as error:
        raise ConfigError(f"Cannot read the settings file {path}: {error.strerror}.") from None
    if (decoded := decode(content)) is None:
        raise ConfigError(f"The settings file {path} is not plain text. Save it as UTF-8.")
    return decoded.text.replace("\xa0", " ")  # Settings copied from a web page have these.


class _Loader(getattr(yaml, "CSafeLoader", yaml.SafeLoader)):  # type: ignore[misc]
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise yaml.MarkedYAMLError(None, None, f"{key.value} is set twice", key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


# Only true and false are booleans, and dates stay text: NO is Norway and 2024-10-21 an API version.
_Loader.yaml_implicit_resolvers = {
    first: [
        (tag, rule)
        for tag, rule in rules
        if not tag.endswith("timestamp") and (first in "tTfF" or not tag.endswith("bool"))
    ]
    for first, rules in _Loader.yaml_implicit_resolvers.items()
}


def _read_yaml(path: Path) -> Tree:
    try:
        tree = yaml.load(_read_text(path), _Loader)
    except yaml.YAMLError as error:
        # The parser's own message quotes the line, which may hold a key.
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", None)
        where = f"{path}, line {mark.line + 1}," if mark else path
        raise ConfigError(
            f"{where} is not valid YAML: {problem or 'it has a control character'}. "
            "Write `key: value` lines, indented with spaces."
        ) from None
    if not isinstance(tree, dict | None):
        raise ConfigError(f"{path} must hold sections, such as `search:`, with keys under them.")
    return {str(key): value for key, value in (tree or {}).items()}


def _read_dotenv(path: Path) -> dict[str, str]:
    if not os.path.isfile(path):  # noqa: PTH113 - as above
        return {}
    variables = {}
    for entry in parse_stream(io.StringIO(_read_text(path))):
        line = entry.original.string.upper()
        unread = entry.error or (entry.key and entry.value is None)
        # The file may serve other programs too, whose lines are not ours to judge.
        if unread and any(name in line for name in (_PREFIX, *_USUAL_VARIABLES)):
            raise ConfigError(f"Line {entry.original.line} of .env is not of the form NAME=value.")
        if entry.key and entry.value is not None:
            variables[entry.key.upper()] = entry.value
    return variables
