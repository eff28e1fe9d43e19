"""Jinja2, sandboxed and strict, over the office's templates, then plugins', then our own."""

import re
import traceback
from collections.abc import Iterable, Iterator, MutableMapping
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from types import CodeType
from typing import Any

import jinja2
from babel import Locale, UnknownLocaleError, localedata
from jinja2 import nodes
from jinja2.filters import FILTERS
from jinja2.sandbox import SandboxedEnvironment

from gradpath.data.study import Study
from gradpath.errors import GradpathError
from gradpath.language_codes import base_language, language_code, lineage
from gradpath.letters.catalogs import PARTS, Catalog, Vocabulary
from gradpath.letters.compiled import KeptCode
from gradpath.letters.completeness import TemplateWords, wording_of
from gradpath.letters.fields import GAP, fill
from gradpath.letters.filters import END_OF_LEAD, filters_for
from gradpath.packs import use_packs
from gradpath.plugins import Plugins
from gradpath.resources import resource
from gradpath.text import match, one_line, suggest

_FOR_LETTERS = ("*.txt", "findings/*.txt", "letter.html")
_OPTIONAL_WORDS = "findings/_vocabulary.txt"
_WORD_LISTS = ("findings/_words.txt", _OPTIONAL_WORDS)
_AFTER_CHINESE_STOP = re.compile(f"([。！？]{END_OF_LEAD}?) ")
_BELOW = "gradpath/"
"""The prefix by which a template's name means the template that it overrides."""


class _Layers(jinja2.BaseLoader):
    """Folders of templates, in which each overrides those after it."""

    def __init__(self, folders: Iterable[Path]) -> None:
        distinct = {folder.resolve(): folder for folder in folders}.values()
        self.loaders = [jinja2.FileSystemLoader(f, encoding="utf-8-sig") for f in distinct]

    def get_source(self, environment: jinja2.Environment, template: str) -> Any:
        name, sources = _plain_name(template), []
        for loader in self.loaders:
            with suppress(jinja2.TemplateNotFound):
                sources.append(loader.get_source(environment, name))
        depth = (len(template) - len(name)) // len(_BELOW)
        if depth >= len(sources):
            raise jinja2.TemplateNotFound(name)
        return sources[depth]


class _Environment(SandboxedEnvironment):
    _compiled: dict[object, CodeType] = {}
    """Shared by every language and study in the process, since compiling is the slow part."""

    def compile(  # type: ignore[override]
        self, source: Any, name: str | None = None, filename: str | None = None, **options: Any
    ) -> Any:
        if name is None or options or not isinstance(source, str):
            return super().compile(source, name, filename, **options)
        key = (source, name, filename, *map(frozenset, (self.filters, self.tests, self.extensions)))
        if key in self._compiled:
            return self._compiled[key]
        kept = KeptCode(self, source, name, filename)
        if kept.code:
            return self._compiled.setdefault(key, kept.code)
        tree = self.parse(source, name, filename)
        is_shared = not any(map(self._is_folded, tree.find_all(nodes.Filter)))
        code = super().compile(tree, name, filename)
        if is_shared:
            self._compiled[key] = code
            kept.keep(code)
        return code

    def _is_folded(self, use: nodes.Filter) -> bool:
        """Whether Jinja2 may apply one of our filters as it compiles, and so in one language."""
        if use.node is None or self.filters.get(use.name) is FILTERS.get(use.name):
            return False
        try:
            use.node.as_const()
        except nodes.Impossible:
            return False
        return True

    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        return {**self.globals, **(d or {})}  # A ChainMap would be flattened for every letter.

    def join_path(self, template: str, parent: str) -> str:
        # An override that extends its own name means the template that it overrides.
        return _BELOW + parent if _plain_name(template) == _plain_name(parent) else template


def _plain_name(template: str) -> str:
    return re.sub(f"^({_BELOW})+", "", template)


def _names_in(folders: list[Path]) -> list[str]:
    return jinja2.FileSystemLoader(folders).list_templates()


class Templates:
    """The Jinja2 templates for letters, reports and pages: the office's, plugins', then ours.

    `plugins` and `study` give the folders and translations, and `language` is a code such as "es"
    or "en-US". A report generator is given them:

        html = letter.html(templates)
        page = templates.in_language("es").render("my_page.html", title="Hola")
    """

    def __init__(self, plugins: Plugins, study: Study | None = None, language: str = "en") -> None:
        folder = study and study.settings.letters.templates
        self.office = study.folder / folder if study and folder else None
        if study and self.office and not self.office.is_dir():
            raise GradpathError(
                f"{study.at('letters.templates')}: there is no folder {self.office}."
            )
        self.root = self.office or resource("templates")
        """The folder in which a template's own files, such as a logo, are looked for."""
        self._originals = [*plugins.template_folders(), resource("templates")]
        self.environment = _Environment(
            loader=_Layers(filter(None, [self.office, *self._originals])),
            undefined=jinja2.StrictUndefined,
            autoescape=jinja2.select_autoescape(),
            extensions=["jinja2.ext.i18n"],
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
        )
        self.environment.policies["ext.i18n.trimmed"] = True
        language = language_code(language)
        self.language, self._plugins, self._study = language, plugins, study
        self._usual = study.settings.study.language if study else "en"
        self._others = {language: self}
        self._folders = list(filter(None, [self.office, *self._originals]))
        self._is_studys = base_language(language) == base_language(self._usual)
        self.region = _region_of(language) or _region_of(self._usual)
        """The country that this language's code names, or else the study's, such as "US"."""
        stated = _stated_in(study, language)
        self._words = use_packs(plugins)
        self.catalog = Catalog(language, self._folders, self._words, stated, _built_in_messages)
        ours = [
            word for name in _WORD_LISTS for word in _built_in_wording("letters")[name].messages
        ]
        self.vocabulary = Vocabulary(
            language,
            self.catalog,
            stated,
            ours,
            self._usual,
            Catalog(self._usual, self._folders, self._words, {}, _built_in_messages),
        )
        self.environment.install_gettext_translations(self.catalog, newstyle=True)  # type: ignore[attr-defined]
        self.environment.filters |= filters_for(language, self.catalog, self.vocabulary)
        self.environment.filters["sentences"] = self.sentences
        names = self.environment.globals
        # A template that asks whether `language` is "en" must get a yes in en_US too.
        written = [code for code in lineage(language) if code in self._with_catalogs()]
        names["language"] = written[-1] if written else language
        names["language_tag"] = language.replace("_", "-")
        names["_"] = names["gettext"]  # Jinja2's own alias is slow.
        self.is_translated, self.for_part = cache(self._is_translated), cache(self._for_part)

    def in_language(self, language: str | None) -> "Templates":
        """The same templates in another language, or these if none is named."""
        language = language_code(language or self.language)
        if language not in self._others:
            self._others[language] = Templates(self._plugins, self._study, language)
        return self._others[language]

    def languages(self) -> list[str]:
        """The codes of English and of each language that has a catalog, whole or not.

        These templates' regional code stands in place of its base language's.
        """
        codes = self._with_catalogs()
        if fallbacks := codes.intersection(lineage(self.language)):
            codes = codes - fallbacks | {self.language}
        return sorted(codes)

    def _with_catalogs(self) -> set[str]:
        found = {path.stem for folder in self._folders for path in folder.glob("locale/**/*.po")}
        found |= {pack.code for pack in self._words.packs if any(map(pack.catalog, PARTS))}
        return {"en", *filter(localedata.exists, found)}

    def whole_languages(self, part: str) -> dict[str, str]:
        """The native name, by code, of each language with all of "letters", "pages" or "report"."""
        return {
            code: self._native_name(code)
            for code in self.languages()
            if not self.in_language(code).gaps(part)
        }

    def _native_name(self, code: str) -> str:
        stated = filter(None, self._words.of(code).values("language.name")[::-1])
        name = str(next(stated, None) or Locale.parse(code).display_name or code)
        return name[:1].upper() + name[1:]

    def _for_part(self, part: str) -> "Templates":
        """The templates for a part: in this language if complete, or the study's, or English."""
        choices = map(self.in_language, [self.language, self._usual])
        complete = (choice for choice in choices if not choice.gaps(part))
        return next(complete, None) or self.in_language("en")

    def messages(self, part: str = "letters") -> list[str]:
        """The texts that a part marks for translation, plugins' and the office's included."""
        part = match(part, PARTS, "part", "--part")
        wordings = list(_built_in_wording(part).values())
        for folder in self._folders[-2::-1]:
            wordings += _wording_in(self.environment, folder, _templates_of(part, folder)).values()
        return list(dict.fromkeys(message for wording in wordings for message in wording.messages))

    def gaps(self, part: str = "letters") -> list[str]:
        """The texts of a part ("letters", "pages" or "report") that this language lacks."""
        needed = {} if base_language(self.language) == "en" else _built_in_wording(part)
        gaps = [
            repr(message)
            for name, wording in needed.items()
            for message in wording.messages
            if name != _OPTIONAL_WORDS and message not in self.catalog.messages
        ]
        for name, wording in self._offices_wording().items() if part == "letters" else ():
            gaps += [f"{words!r} in {self.office}/{name}" for words in self._lacking(wording)]
        return list(dict.fromkeys(gaps))

    def _is_translated(self, name: str) -> bool:
        """Whether a finding's template is wholly in this language. `gaps` checks built-in ones."""
        if name in _built_in_wording("letters") or self._is_studys:
            return True
        wording = wording_of(self.environment, self.source(name))
        return bool(wording.messages or wording.minds_language) and not self._lacking(wording)

    def _lacking(self, wording: TemplateWords) -> list[str]:
        """The texts that this language lacks, of a template written in the study's language."""
        if self._is_studys:
            return []
        known = {*self.catalog.messages}
        if base_language(self.language) == "en":
            known |= {message for message in wording.messages if message.isascii()}
        fixed = [] if wording.minds_language else wording.fixed
        return [*fixed, *(message for message in wording.messages if message not in known)]

    def _offices_wording(self) -> dict[str, TemplateWords]:
        if self.office is None:
            return {}
        paths = [path for pattern in _FOR_LETTERS for path in sorted(self.office.glob(pattern))]
        return _wording_in(self.environment, self.office, paths)

    def sentences(self, sentences: Iterable[str]) -> str:
        """The sentences as a paragraph. Chinese puts no space after a full stop."""
        return _AFTER_CHINESE_STOP.sub(r"\1", " ".join(filter(None, sentences)))

    def render(self, name: str, /, **values: Any) -> str:
        """Render a template. A page or report uses another language if this one has gaps."""
        templates = self if (part := _part_of(name)) == "letters" else self.for_part(part)
        with _explained(name):
            return templates.environment.get_template(name).render(values)

    def reworded(self, template: str, values: dict[str, Any]) -> str | None:
        """A stored finding's sentences in this language, or None if they cannot be put into it."""
        try:
            lines = self.render(template, **values).splitlines()
        except GradpathError:
            return None
        text = fill(self.sentences(map(one_line, lines)), {}).replace(END_OF_LEAD, "")
        return None if GAP in text else text or None

    def source(self, name: str) -> str:
        """The raw text of a file in the template folders, such as one that is not Jinja2."""
        assert self.environment.loader is not None
        with _explained(name):
            return self.environment.loader.get_source(self.environment, name)[0]

    def render_block(self, name: str, block: str, /, **values: Any) -> str:
        """Render one block of a template, or of the nearest that it overrides which has it."""
        with _explained(name):
            template = next(t for t in self._line_of_descent(name) if block in t.blocks)
            return "".join(template.blocks[block](template.new_context(values)))

    def check(self) -> None:
        """Refuse an office's templates that do not compile, or that would have no effect."""
        if self.office is None:
            return
        known = _names_in(self._originals)
        names = [name for name in _names_in([self.office]) if name[0] != "."]
        used: set[str] = set(known)
        for name in (name for name in names if name.endswith((".txt", ".html"))):
            with _explained(name):
                self.environment.get_template(name)
                tree = self.environment.parse((self.office / name).read_text("utf-8-sig"))
                for link in tree.find_all(
                    (nodes.Extends, nodes.Include, nodes.Import, nodes.FromImport)
                ):
                    used.add(str(getattr(link.template, "value", "")))  # type: ignore[attr-defined]
                self._check_blocks(name, tree)
        for name in names:
            if name not in used and Path(name).suffix in (".txt", ".html", ".j2", ".jinja"):
                raise GradpathError(
                    f"{self.office / name} overrides no template. {suggest(name, known)}"
                )

    def _line_of_descent(self, name: str) -> Iterator[jinja2.Template]:
        """A template, then each that it overrides."""
        yield self.environment.get_template(name)
        with suppress(jinja2.TemplateNotFound):
            yield from self._line_of_descent(_BELOW + name)

    def _check_blocks(self, name: str, tree: nodes.Template) -> None:
        extends = tree.find(nodes.Extends)
        blocks = [node for node in tree.body if isinstance(node, nodes.Block)]
        if extends is None:
            words = [n for n in tree.body if isinstance(n, nodes.Output)]
            if blocks and not any(getattr(w, "data", "x").strip() for n in words for w in n.nodes):
                raise GradpathError(f'{self.office}/{name}: begin with {{% extends "{name}" %}}.')
        elif getattr(extends.template, "value", None) in (name, _BELOW + name):
            known = [block for t in self._line_of_descent(_BELOW + name) for block in t.blocks]
            for block in blocks:
                if block.name not in known:
                    raise GradpathError(
                        f"{self.office}/{name}, line {block.lineno}: there is no block "
                        f"{block.name!r}. {suggest(block.name, known)}"
                    )


def _region_of(language: str) -> str | None:
    """The country that a language's code names, if any. A code that is not known is refused."""
    with suppress(UnknownLocaleError, ValueError):
        if localedata.exists(base_language(language)):
            return Locale.parse(language).territory
    raise GradpathError(
        f"No language has the code {language!r}. Give one such as en, en-US, es or pt-BR."
    )


def _stated_in(study: Study | None, language: str) -> dict[str, str]:
    """The study's `[translations]` for a language, a region's over its base language's."""
    tables = study.settings.translations if study else {}
    return {
        words: translation
        for code in lineage(language)
        for typed, table in tables.items()
        if language_code(typed) == code
        for words, translation in table.items()
    }


def _part_of(name: str) -> str:
    """The part ("letters", "pages" or "report") whose catalog has a template's sentences."""
    if name.startswith("pages/"):
        return "pages"
    return "report" if name.startswith(("report/", "report.html")) else "letters"


def _templates_of(part: str, folder: Path) -> list[Path]:
    names = [name for name in _names_in([folder]) if name.endswith((".txt", ".html"))]
    names.sort(key=lambda name: "/" in name)
    return [folder / name for name in names if _part_of(name) == part and name[0] != "."]


def _wording_in(
    environment: jinja2.Environment, folder: Path, paths: list[Path]
) -> dict[str, TemplateWords]:
    """The words of each of these templates, by its name in the folder."""
    wordings = {}
    for path in paths:
        with _explained(str(path)):
            wording = wording_of(environment, path.read_text("utf-8-sig"))
        wordings[path.relative_to(folder).as_posix()] = wording
    return wordings


@cache
def _built_in_wording(part: str) -> dict[str, TemplateWords]:
    environment = SandboxedEnvironment(extensions=["jinja2.ext.i18n"])
    environment.policies["ext.i18n.trimmed"] = True
    folder = resource("templates")
    return _wording_in(environment, folder, _templates_of(part, folder))


def _built_in_messages() -> Iterator[str]:
    for part in PARTS:
        for wording in _built_in_wording(part).values():
            yield from wording.messages


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except GradpathError:
        raise
    except jinja2.TemplateNotFound as error:
        raise GradpathError(f"{name}: there is no template {error.name!r}.") from None
    except Exception as error:  # A template is a user's program: it can fail in any way.
        frames = traceback.extract_tb(error.__traceback__)
        inside = [frame for frame in frames if not frame.filename.endswith((".py", ">"))]
        place = f"{inside[-1].filename}, line {inside[-1].lineno}" if inside else name
        problem = getattr(error, "message", None) or error
        raise GradpathError(f"{place}: {problem}. Mend the template.") from None
