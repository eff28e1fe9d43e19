"""Finding plugins, and importing each only when it is asked for."""

import importlib
import importlib.metadata
import importlib.util
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar

import pluggy

from gradpath import hookspecs
from gradpath.config import Section, parse_toml, read_text
from gradpath.errors import GradpathError, missing_extra
from gradpath.names import match
from gradpath.resources import resource

T = TypeVar("T")
API_VERSION = 1
BUILT_IN = "built in"
REGISTRY = "plugin_registry.toml"
HOOKS = {
    "source": "gradpath_sources",
    "preparer": "gradpath_preparers",
    "relation-builder": "gradpath_relation_builders",
    "classifier": "gradpath_classifiers",
    "clusterer": "gradpath_clusterers",
    "analysis": "gradpath_analyses",
    "adviser": "gradpath_advisers",
    "report-generator": "gradpath_report_generators",
    "command": "gradpath_commands",
}


def expect(value: object, kind: type[T], plugin: str) -> T:
    if not isinstance(value, kind):
        raise GradpathError(
            f"The plugin {plugin!r} gave a {type(value).__name__} where a {kind.__name__} belongs."
        )
    return value


class _Listing(Section):
    module: str = ""
    kind: str = ""
    summary: str = ""
    extra: str = ""
    needs: str = ""
    paper: str = ""
    enabled: bool = True


class _Registry(Section):
    plugins: dict[str, _Listing] = {}


@dataclass(frozen=True)
class Entry:
    """A plugin as it is listed. One that states its `kind` is imported only when asked for."""

    name: str
    module: str
    origin: str
    version: str
    kind: str = ""
    summary: str = ""
    extra: str = ""
    needs: str = ""
    paper: str = ""
    enabled: bool = True
    folder: Path = field(default_factory=Path)

    @property
    def installed(self) -> bool:
        return not self.needs or importlib.util.find_spec(self.needs) is not None


class Plugins:
    """The built-in plugins, the installed ones, and those named in `folder`'s registry."""

    def __init__(self, folder: Path | None = None) -> None:
        self.manager = pluggy.PluginManager("gradpath")
        self.manager.add_hookspecs(hookspecs)
        self.failures: dict[str, str] = {}
        self.versions: dict[str, str] = {}
        self.entries: list[Entry] = []
        self._read_registry(resource(REGISTRY), BUILT_IN, importlib.metadata.version("gradpath"))
        self._read_entry_points()
        local = folder / REGISTRY if folder else resource(REGISTRY)
        if local.is_file() and not local.samefile(resource(REGISTRY)):
            self._read_registry(local, str(local), "local")

    def offered(self, kind: str) -> list[tuple[str, Entry]]:
        """Every name of this kind with the entry that gives it, other people's first."""
        offered: list[tuple[str, Entry]] = []
        for entry in sorted(self.entries, key=lambda entry: entry.origin == BUILT_IN):
            if entry.enabled and entry.kind == kind:
                offered.append((entry.name, entry))
            elif entry.enabled and not entry.kind:
                with self.noting(entry.name):
                    offered += [(name, entry) for name in self._factories(entry, kind)]
        return offered

    def names(self, kind: str) -> list[str]:
        """The names of this kind that can be used without installing anything."""
        return list(dict.fromkeys(name for name, entry in self.offered(kind) if entry.installed))

    def working(self, kind: str) -> list[str]:
        """The names of this kind that load, built-in ones first. `failures` notes the rest."""
        listed = [entry.name for entry in self.entries]
        names = sorted(self.names(kind), key=lambda name: [*listed, name].index(name))
        for name in names:
            with self.noting(name):
                self.get(kind, name, REGISTRY)
        return [name for name in names if name not in self.failures]

    @contextmanager
    def blaming(self, name: str) -> Iterator[None]:
        """Turn a crash in someone else's plugin into one message that names it."""
        try:
            yield
        except Exception as error:
            is_ours = any(e.name == name and e.origin == BUILT_IN for e in self.entries)
            if is_ours or isinstance(error, GradpathError):
                raise
            place = traceback.extract_tb(error.__traceback__)[-1]
            raise GradpathError(
                f"The plugin {name!r} failed at {place.filename}, line {place.lineno}: "
                f"{type(error).__name__}: {error}"
            ) from error

    def get(self, kind: str, name: str, where: str) -> Callable[..., Any]:
        """The class or function that a plugin gives under this name."""
        offered = self.offered(kind)
        if name not in dict(offered):
            if name in self.failures:
                raise GradpathError(self.failures[name])
            if any(entry.name == name and not entry.enabled for entry in self.entries):
                raise GradpathError(f"{where}: {name!r} is switched off in {REGISTRY}.")
        name = match(name, dict(offered), kind.replace("-", " "), where)
        entry, *rivals = [entry for other, entry in offered if other == name]
        if rivals:
            raise GradpathError(
                f"Both {entry.module} and {rivals[0].module} give a {kind} named {name!r}. "
                f"Rename one, or switch one off in {REGISTRY}."
            )
        factory = self._factories(entry, kind).get(name)
        if factory is None:
            raise GradpathError(f"{entry.module} gives no {kind} named {name!r} in {HOOKS[kind]}.")
        self.versions[name] = entry.version
        return factory

    @contextmanager
    def noting(self, name: str) -> Iterator[None]:
        """Note a plugin's fault in `failures`, and go on without it."""
        try:
            with self.blaming(name):
                yield
        except GradpathError as error:
            self.failures.setdefault(name, str(error))

    def template_folders(self) -> list[Path]:
        return [Path(folder) for folder in self.manager.hook.gradpath_templates()]

    def _factories(self, entry: Entry, kind: str) -> dict[str, Callable[..., Any]]:
        """What an entry gives of this kind. For commands, that is the hook itself."""
        if entry.name in self.failures:
            raise GradpathError(self.failures[entry.name])
        module = self.manager.get_plugin(entry.module) or self._register(entry)
        for hook in getattr(self.manager.hook, HOOKS[kind]).get_hookimpls():
            if hook.plugin is module:
                with self.blaming(entry.name):
                    return (
                        {entry.name: hook.function}
                        if kind == "command"
                        else expect(hook.function(), dict, entry.name)
                    )
        return {}

    def _register(self, entry: Entry) -> object:
        if not entry.installed:
            raise missing_extra(entry.name, entry.needs, entry.extra)
        try:
            module = _import(entry)
            if (wanted := getattr(module, "GRADPATH_API", API_VERSION)) != API_VERSION:
                raise ImportError(f"it needs API version {wanted}, and this is {API_VERSION}")
            self.manager.register(module, entry.module)
            self.manager.check_pending()  # pluggy accepts a misspelt hook until asked.
        except Exception as error:
            if self.manager.has_plugin(entry.module):
                self.manager.unregister(name=entry.module)
            raise GradpathError(
                f"The plugin {entry.name!r} ({entry.module}) did not load: "
                f"{type(error).__name__}: {error}"
            ) from error
        return module

    def _read_registry(self, path: Path, origin: str, version: str) -> None:
        for name, listing in parse_toml(read_text(path), _Registry, path).plugins.items():
            where = f"{path}: plugins.{name}"
            if listing.module:
                fields = listing.model_dump()
                if listing.kind:
                    fields["kind"] = match(listing.kind, HOOKS, "kind", where)
                self.entries.append(
                    Entry(name, origin=origin, version=version, folder=path.parent, **fields)
                )
                continue
            name = match(name, [entry.name for entry in self.entries], "plugin", where)
            self.entries = [
                replace(entry, enabled=listing.enabled) if entry.name == name else entry
                for entry in self.entries
            ]

    def _read_entry_points(self) -> None:
        for point in importlib.metadata.entry_points(group="gradpath"):
            kind, _, name = point.name.partition(".")
            if kind not in HOOKS or not name:
                kind, name = "", point.name
            assert point.dist is not None
            summary = point.dist.metadata.json.get("summary", "")
            self.entries.append(
                Entry(name, point.module, point.dist.name, point.dist.version, kind, str(summary))
            )


def _import(entry: Entry) -> object:
    if not entry.module.endswith(".py"):
        return importlib.import_module(entry.module)
    path = entry.folder / entry.module
    spec = importlib.util.spec_from_file_location(f"gradpath_local_{path.stem}", path)
    assert spec is not None and spec.loader is not None
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
