"""A letter as a mail message."""

import re
from dataclasses import replace
from email.headerregistry import Address
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formatdate, make_msgid, parseaddr
from typing import Any
from urllib.parse import SplitResult, quote

import gradpath
from gradpath.helpers import one_line, split_address
from gradpath_plugins.mail.links import DAYS_TO_LOG_IN, Tokens
from gradpath_plugins.mail.public_url import public_url_of

_ATOM = r"[A-Za-z0-9!#$%&'*+/=?^_`{|}~-]+"
_ADDRESS = re.compile(
    rf"{_ATOM}(\.{_ATOM})*@([A-Za-z0-9]([A-Za-z0-9-]*[A-Za-z0-9])?\.)+[A-Za-z0-9-]{{2,}}"
)
_WEB_ADDRESS = re.compile(r"https://[!-;=?-~]{1,900}")


def plain_address(text: str | None) -> str | None:
    """The text as one mail address that any server can take, or None if it is not one."""
    user, _, domain = split_address(text or "")[1].rpartition("@")
    try:
        address = f"{user}@{domain.encode('idna').decode()}"
    except UnicodeError:
        return None
    return (
        address
        if _ADDRESS.fullmatch(address) and len(address) <= 254 and "=?" not in address
        else None
    )


def _mailbox(text: object) -> Address | None:
    name, typed = split_address(str(text or ""))  # parseaddr takes a comma to end the address.
    if not name:
        name, typed = parseaddr(typed)
    address = plain_address(typed)
    return Address(one_line(name), addr_spec=address) if address else None


class Stationery:
    """What all of an office's messages share: the templates, the sender and the way to opt out."""

    def __init__(
        self,
        templates: gradpath.Templates,
        study: gradpath.Study | None,
        sender: str | None = None,
        public: SplitResult | None = None,
    ) -> None:
        self.public = public or public_url_of(study)
        keys = study.settings.letters.send if study else {}
        contact = study.settings.study.contact if study else None
        self._templates, self.sender = templates, _mailbox(sender or keys.get("sender") or contact)
        stated = str(keys.get("unsubscribe", ""))
        mailbox = _mailbox(stated) if stated else _mailbox(contact) or self.sender
        self._unsubscribe = (
            mailbox and f"mailto:{quote(mailbox.addr_spec, '@')}?subject=unsubscribe"
        )
        if _WEB_ADDRESS.fullmatch(stated):
            self._unsubscribe = stated
        elif study and stated and not mailbox:
            raise gradpath.GradpathError(
                f"{study.at('letters.send')}: unsubscribe should be a mail address, or a link "
                "that begins with https://."
            )

    def compose(
        self,
        letter: gradpath.Letter,
        to: str | None,
        language: str | None = None,
        tokens: Tokens | None = None,
    ) -> EmailMessage:
        """A message of the approved letter, with links to the student's pages under it.

        Without `tokens`, the links are the pages' plain addresses, which log nobody in.
        """
        templates, ways_out = self._templates.in_language(language), [self._unsubscribe]
        if self.public:
            footer = self._paragraphs(templates, "mail_footer", tokens)
            letter = replace(letter, parts=[*letter.parts, *footer])
        message = self._message(letter, to, templates)
        is_secure = self.public and self.public.scheme == "https"
        if tokens and is_secure and not _WEB_ADDRESS.fullmatch(self._unsubscribe or ""):
            ways_out.insert(0, self._addresses(tokens)["stop"])
            message["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
        if links := ", ".join(f"<{way}>" for way in ways_out if way):
            # Raw, since folding would turn a long link into encoded words.
            message.set_raw("List-Unsubscribe", links)
        return message

    def marked_as_test(self, letter: gradpath.Letter) -> gradpath.Letter:
        """The letter with a subject that tells the office it is a test copy."""
        mark = self._templates.catalog.gettext("Test")
        return replace(letter, subject=f"[{mark}] {letter.subject}")

    def compose_link(self, to: str, language: str, tokens: Tokens) -> EmailMessage:
        """The message for a student who has asked for a link to log in."""
        templates = self._templates.in_language(language)
        subject, *parts = self._paragraphs(templates, "mail_link", tokens)
        message = self._message(gradpath.Letter("", subject["lines"][0], parts), to, templates)
        message["Auto-Submitted"] = "auto-generated"
        return message

    def _message(
        self, letter: gradpath.Letter, to: str | None, templates: gradpath.Templates
    ) -> EmailMessage:
        message = EmailMessage(policy=SMTP.clone(cte_type="7bit", refold_source="none"))
        message["Subject"], message["Date"] = letter.subject, formatdate(localtime=True)
        if self.sender:
            message["From"] = self.sender
            message["Message-ID"] = make_msgid(domain=self.sender.domain)
        if to:  # The address alone: a name in a header could be read as an encoded word.
            message["To"] = Address(addr_spec=to)
        message.set_content(letter.text)
        message.add_alternative(letter.html(templates), subtype="html")
        return message

    def _addresses(self, tokens: Tokens | None) -> dict[str, str]:
        root = self.public.geturl() if self.public else ""
        return {
            "log_in": f"{root}/in/{tokens.log_in}" if tokens else f"{root}/",
            "stop": f"{root}/unsubscribe/{tokens.stop}" if tokens else f"{root}/stop",
        }

    def _paragraphs(
        self, templates: gradpath.Templates, name: str, tokens: Tokens | None
    ) -> list[dict[str, Any]]:
        days = tokens and DAYS_TO_LOG_IN
        text = templates.render(f"pages/{name}.txt", days=days, **self._addresses(tokens))
        blocks = re.split(r"\n\s*\n", text.strip())
        return [{"kind": "paragraph", "lines": block.splitlines()} for block in blocks if block]
