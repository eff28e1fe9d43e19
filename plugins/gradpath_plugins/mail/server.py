"""The connection to the office's mail server."""

import os
import smtplib
import ssl
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

import gradpath

PASSWORD_VARIABLE = "GRADPATH_SMTP_PASSWORD"
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")
_TIMEOUT_SECONDS = 60


class Server:
    """Its arguments are the keys of `[letters.send]`."""

    def __init__(
        self,
        host: str,
        port: Annotated[int, Field(ge=1, le=65_535)] | None = None,
        security: Literal["starttls", "tls", "none"] | None = None,
        user: str | None = None,
        sender: str | None = None,
        ca_file: str | None = None,
        folder: Path = Path(),
    ) -> None:
        self.security = security or ("tls" if port == 465 else "starttls")
        if self.security == "none" and host not in _THIS_MACHINE:
            raise ValueError('letters leave this machine only over TLS. Remove security = "none".')
        self.host, self.port = (
            host,
            port or {"starttls": 587, "tls": 465, "none": 25}[self.security],
        )
        self.user, self.ca_file = user, ca_file and folder / ca_file

    def connect(self) -> smtplib.SMTP:
        password = os.environ.get(PASSWORD_VARIABLE)
        if self.user and not password:
            raise gradpath.GradpathError(f"Put {self.user}'s mail password in {PASSWORD_VARIABLE}.")
        smtp: smtplib.SMTP | None = None
        try:
            context = ssl.create_default_context(cafile=self.ca_file or None)
            if self.security == "tls":
                smtp = smtplib.SMTP_SSL(
                    self.host, self.port, timeout=_TIMEOUT_SECONDS, context=context
                )
            else:
                smtp = smtplib.SMTP(self.host, self.port, timeout=_TIMEOUT_SECONDS)
            if self.security == "starttls":
                smtp.starttls(context=context)
            smtp.ehlo_or_helo_if_needed()
            if self.user and password:
                smtp.login(self.user, password)
        except (OSError, UnicodeError) as error:  # smtplib's errors are OSErrors.
            if smtp:
                smtp.close()
            problem = "the login is not ASCII" if isinstance(error, UnicodeError) else error
            raise gradpath.GradpathError(
                f"Cannot send through {self.host}:{self.port}: {problem}. Check [letters.send], "
                "then send again: it carries on where it stopped."
            ) from None
        return smtp
