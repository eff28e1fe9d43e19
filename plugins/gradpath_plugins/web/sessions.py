"""Who is logged in, and who has tried too often. Both are forgotten when the server stops."""

import secrets
import threading
import time
from dataclasses import dataclass

SESSION_SECONDS = 8 * 3600
WINDOW_SECONDS = 15 * 60


@dataclass(frozen=True)
class Login:
    role: str
    name: str
    stored_hash: str | None = None
    """A login ends when its password or passcode is changed."""
    ends: float = 0.0


class Sessions:
    def __init__(self) -> None:
        self._logins: dict[str, Login] = {}
        self._tries: dict[tuple[str, str], list[float]] = {}
        self._lock = threading.Lock()

    def start(self, role: str, name: str, stored_hash: str) -> str:
        token, now = secrets.token_urlsafe(32), time.monotonic()
        with self._lock:
            self._logins = {t: login for t, login in self._logins.items() if login.ends > now}
            self._logins[token] = Login(role, name, stored_hash, now + SESSION_SECONDS)
        return token

    def find(self, token: str) -> Login | None:
        login = self._logins.get(token)
        return login if login and login.ends > time.monotonic() else None

    def end(self, token: str) -> None:
        with self._lock:
            self._logins.pop(token, None)

    def may_try(self, limits: dict[tuple[str, str], int]) -> bool:
        """Count one try against each key. It is counted first, so parallel tries gain nothing."""
        now = time.monotonic()
        with self._lock:
            self._tries = {
                k: t for k, t in self._tries.items() if t and t[-1] > now - WINDOW_SECONDS
            }
            recent = {
                k: [t for t in self._tries.get(k, ()) if t > now - WINDOW_SECONDS] for k in limits
            }
            if any(len(recent[key]) >= most for key, most in limits.items()):
                return False
            self._tries |= {key: [*times, now] for key, times in recent.items()}
            return True

    def forgive(self, limits: dict[tuple[str, str], int]) -> None:
        """A try that succeeded does not count."""
        with self._lock:
            for key in limits:
                self._tries[key] = self._tries.get(key, [])[:-1]
