"""The plugin loader, which imports each plugin only when it is asked for."""

import importlib
import importlib.util
import inspect
import sys
import traceback
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import pluggy

from gradpath import hookspecs
from gradpath.config import configure
from gradpath.errors import GradpathError, missing_extra
from gradpath.registry import KINDS, REGISTRY, Entry, list_entries
from gradpath.text import match

T = TypeVar("T")
API_VERSION = 1
_KINDS_WITH_TEMPLATES = (
    "", "analysis", "adviser", "report-generator", "command", "page", "standard",
)  # fmt: skip


def expect(value: object, kind: type[T], plugin: str) -> T:
    """Return a plugin's value, or raise an error that names the plugin if its type is wrong."""
    if not isinstance(value, kind):
        raise GradpathError(
            f"The plugin {plugin!r} gave a {type(value).__name__} where a {kind.__name__} belongs."
        )
    return value


class Plugins:
    """The plugins that a folder can see: built in, installed, and in its own registry.

    A plugin is known by its kind and name: `Plugins().get("classifier", "c45")`.

    `folder` is a study's folder. Without one, there are only the built-in and installed plugins.

    >>> "c45" in Plugins().names("classifier")
    True
    """

    def __init__(self, folder: Path | None = None) -> None:
        self.folder, self.entries = folder, list_entries(folder)
        self.failures: dict[tuple[str, str], str] = {}
        """What went wrong, by kind and name."""
        self.versions: dict[str, str] = {}
        """The version of each plugin that was used."""
        self._manager = pluggy.PluginManager("gradpath")
        self._manager.add_hookspecs(hookspecs)
        self._foreign = {entry.name for entry in self.entries if not entry.built_in}

    def offered(self, kind: str) -> list[tuple[str, Entry]]:
        """Every name of this kind with its entry. Of those that share a name, the first is used."""
        offered: list[tuple[str, Entry]] = []
        for entry in sorted(self.entries, key=lambda entry: -entry.precedence):
            if entry.enabled and entry.kind == kind:
                offered.append((entry.name, entry))
            elif entry.enabled and not entry.kind:
                with self.recording_failure("", entry.name):
                    offered += [(name, entry) for name in self._factories(entry, kind)]
        return offered

    def names(self, kind: str) -> list[str]:
        """The names of the usable plugins of this kind, third parties' before built-in ones."""
        return list(dict.fromkeys(name for name, entry in self.offered(kind) if entry.installed))

    def has_third_party(self, *kinds: str) -> bool:
        """Whether a plugin of these kinds is on that is not built in."""
        return any(not entry.built_in for kind in kinds for _, entry in self.offered(kind))

    def preload(self, *kinds: str, names: Collection[str] = ()) -> None:
        """Import the built-in plugins of these kinds or names, while there is time to spare."""
        for entry in self.entries:
            is_wanted = entry.kind in kinds or entry.name in names
            if is_wanted and entry.built_in and entry.enabled and entry.installed:
                with suppress(GradpathError):  # Using the plugin will report it.
                    self._module(entry)

    def working(self, kind: str) -> list[str]:
        """The names of the plugins of this kind that load, in the order listed.

        Each one that does not load is recorded in `failures`.
        """
        listed = [entry.name for entry in self.entries if entry.kind in (kind, "")]
        names = sorted(self.names(kind), key=lambda name: [*listed, name].index(name))
        for name in names:
            with self.recording_failure(kind, name):
                self.get(kind, name)
        return [name for name in names if (kind, name) not in self.failures]

    def get(self, kind: str, name: str, where: str = REGISTRY) -> Callable[..., Any]:
        """The class or function that a plugin gives under this name."""
        offered = self.offered(kind)
        if name not in dict(offered):
            if ("", name) in self.failures:
                raise GradpathError(self.failures["", name])
            if any(entry.name == name and not entry.enabled for entry in self.entries):
                raise GradpathError(
                    f"{where}: this needs the {kind} {name!r}, which is switched off in {REGISTRY}."
                )
        name = match(name, dict(offered), kind.replace("-", " "), where)
        entry, *others = [entry for other, entry in offered if other == name]
        if others and others[0].precedence == entry.precedence:
            raise GradpathError(
                f"Both {entry.module} and {others[0].module} give a {kind} named {name!r}. "
                f"Rename one, or switch one off in {REGISTRY}."
            )
        factory: Callable[..., Any] | None = self._factories(entry, kind).get(name)
        if factory is None:
            raise GradpathError(f"{entry.module} gives no {kind} named {name!r} in {KINDS[kind]}.")
        if not entry.built_in:
            self._foreign.add(name)
        is_taken = self.versions.get(name, entry.version) != entry.version
        self.versions[f"{kind}.{name}" if is_taken else name] = entry.version
        return factory

    def make(
        self, kind: str, name: str, options: Mapping[str, Any], where: str, **offered: Any
    ) -> Any:
        """A plugin's object, made with checked options and with any of `offered` that it takes.

        Plugins that share a name share a table of options, and each takes its own keys. One that
        takes `plugins` is given these.
        """
        factory = self.get(kind, name, where)
        unknown_keys = options.keys() - inspect.signature(factory).parameters.keys()
        for entry in self.entries if unknown_keys else ():
            if entry.name == name and entry.installed:
                namesake = self._factories(entry, entry.kind or kind).get(name, factory)
                namesake_keys = unknown_keys & inspect.signature(namesake).parameters.keys()
                options = {key: value for key, value in options.items() if key not in namesake_keys}
        return configure(factory, options, where, plugins=self, **offered)

    def template_folders(self) -> list[Path]:
        """The template folders of third-party plugins, in the order in which they are searched."""
        for entry in self.entries:
            if entry.enabled and not entry.built_in and entry.kind in _KINDS_WITH_TEMPLATES:
                with self.recording_failure(entry.kind, entry.name):
                    self._module(entry)
        folders = {
            hook.plugin_name: Path(str(hook.function()))
            for hook in self._manager.hook.gradpath_templates.get_hookimpls()
        }
        return [folders[entry.module] for entry in self.entries[::-1] if entry.module in folders]

    def language_folders(self) -> list[tuple[str, Path, Entry]]:
        """Each language pack's code, folder and entry, those that are switched off included."""
        folders = []
        for entry in self.entries:
            if entry.kind == "language" or (entry.enabled and not entry.kind):
                with self.recording_failure(entry.kind, entry.name):
                    given = self._factories(entry, "language")
                    codes = [entry.name] if entry.kind and entry.name in given else given
                    folders += [(code, Path(str(given[code])), entry) for code in codes]
        return folders

    @contextmanager
    def explaining_crashes(self, name: str) -> Iterator[None]:
        """Turn a crash in someone else's plugin into one message that names it."""
        try:
            yield
        except Exception as error:
            is_ours = name not in self._foreign and any(e.name == name for e in self.entries)
            if is_ours or isinstance(error, GradpathError):
                raise
            place = traceback.extract_tb(error.__traceback__)[-1]
            raise GradpathError(
                f"The plugin {name!r} failed at {place.filename}, line {place.lineno}: "
                f"{type(error).__name__}: {error}"
            ) from error

    @contextmanager
    def recording_failure(self, kind: str, name: str) -> Iterator[None]:
        """Put a plugin's fault in `failures`, and go on without it."""
        try:
            with self.explaining_crashes(name):
                yield
        except GradpathError as error:
            self.failures.setdefault((kind, name), str(error))

    def _factories(self, entry: Entry, kind: str) -> dict[str, Any]:
        """What an entry gives of this kind: for a command the hook, and for a pack its folder."""
        if entry.is_bare_pack:
            return {entry.name: entry.folder}
        module = self._module(entry)
        for hook in getattr(self._manager.hook, KINDS[kind]).get_hookimpls():
            if hook.plugin is module:
                if kind == "command":
                    return {entry.name: hook.function}
                with self.explaining_crashes(entry.name):
                    return expect(hook.function(), dict, entry.name)
        return {}

    def _module(self, entry: Entry) -> object:
        if self._manager.has_plugin(entry.module):
            return self._manager.get_plugin(entry.module)
        if (entry.kind, entry.name) in self.failures:
            raise GradpathError(self.failures[entry.kind, entry.name])
        if not entry.installed:
            raise missing_extra(entry.name, entry.needs, entry.extra)
        try:
            module = _import(entry)
            if (wanted := getattr(module, "GRADPATH_API", API_VERSION)) != API_VERSION:
                raise ImportError(f"it needs API version {wanted}, and this is {API_VERSION}")
            self._manager.register(module, entry.module)
            self._manager.check_pending()  # pluggy accepts a misspelt hook until asked.
        except Exception as error:
            if self._manager.has_plugin(entry.module):
                self._manager.unregister(name=entry.module)
            raise GradpathError(
                f"The plugin {entry.name!r} ({entry.module}) did not load: "
                f"{type(error).__name__}: {error}"
            ) from error
        return module


def _import(entry: Entry) -> object:
    if not entry.module.endswith(".py"):
        return importlib.import_module(entry.module)
    path = entry.folder / entry.module
    return import_file(path, f"gradpath_local_{path.stem}")


def import_file(path: Path, name: str) -> object:
    """Import a Python file as a module with this name."""
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec is not None and spec.loader is not None
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
