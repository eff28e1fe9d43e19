"""Setting a PDF with Typst. Text goes in as data, so none of it is ever markup."""

import datetime
import re
import threading

import typst

import gradpath
from gradpath_plugins.letters.fonts import NoFont

_ON_US_LETTER = ("US", "CA", "MX")


class Typesetter:
    """One Typst template, ready to be given data by any number of threads at once."""

    def __init__(self, templates: gradpath.Templates, name: str) -> None:
        self.name, self.source = name, templates.source(name).encode()
        self._root, self._of_thread = templates.root, threading.local()
        # With the day and not the moment, the same data gives the same bytes.
        self._made = datetime.datetime.combine(gradpath.today(), datetime.time(12), datetime.UTC)
        self.paper = "us-letter" if templates.region in _ON_US_LETTER else "a4"

    def set(self, data: dict[str, str]) -> bytes:
        data = data | {"paper": self.paper}
        if not hasattr(self._of_thread, "compiler"):  # A compiler does one thing at a time.
            self._of_thread.compiler = typst.Compiler(root=self._root)
        try:
            # Plain PDF would print an empty box for a character that no font has. PDF/A refuses.
            pdf = self._of_thread.compiler.compile(
                self.source, sys_inputs=data, pdf_standards=["a-2u"], timestamp=self._made
            )
        except typst.TypstError as error:
            if missing := re.search(r"the text `(.*)` could not be displayed", str(error)):
                raise NoFont(missing[1]) from None
            raise gradpath.GradpathError(f"{self.name}: {error}. Mend the template.") from None
        assert isinstance(pdf, bytes)
        return pdf
