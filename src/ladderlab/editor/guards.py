"""Who may talk to the server: its own page, opened by the address that has the secret.

The secret follows `#` in the address, which a browser never sends, and is in no cookie, since
every port of a host shares those. A page that waits for a stopped server talks to whoever takes
its port, so it never sends the secret either: it signs a challenge that is new with each start.
"""

import hmac
import os
import re
import secrets
import stat
from contextlib import suppress
from pathlib import Path

from flask import Response, abort, request

from ladderlab.base.atomic import PRIVATE, write_text

MAX_REQUEST_BYTES = 64 * 2**10
OWN_HEADER = "X-Ladderlab"
"""It holds the signed challenge, or for a script the secret itself."""
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d{1,5})?", re.IGNORECASE)
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def secret_for(folder: Path, port: int, spare_home: Path) -> str:
    """The same at each start, so that a page left open carries on, and no use on another port.

    It comes from a key in the user's home, so that a copy of the folder gives nothing away.
    """
    state = os.environ.get("XDG_STATE_HOME") or os.path.expanduser("~/.local/state")  # noqa: PTH111
    homes = (home for home in (Path(state, "ladderlab"), spare_home) if home.is_absolute())
    keys = (_key_in(home / "editor-key") for home in homes)
    key = next(filter(None, keys), secrets.token_hex())
    return signed(key, f"{port} {os.fsencode(folder).hex()}")[:32]


def _key_in(path: Path) -> str | None:
    """A key that others could have read or chosen is replaced."""
    with suppress(OSError, UnicodeError):
        if not (is_private(path) and path.stat().st_size):
            write_text(path, secrets.token_hex(), mode=PRIVATE)
        return path.read_text() if is_private(path) else None
    return None


def is_private(path: Path) -> bool:
    """Whether it is this user's, and closed to all others. Some disks cannot close anything."""
    try:
        found = path.lstat()
    except OSError:
        return False
    return found.st_uid == os.geteuid() and not found.st_mode & (stat.S_IRWXG | stat.S_IRWXO)


def signed(key: str, message: str) -> str:
    return hmac.new(key.encode(), message.encode(), "sha256").hexdigest()


def refuse_strangers(secret: str, challenge: str) -> None:
    # Another site can point its own name at this machine, and would then count as the same site.
    host = request.headers.get("Host", "")
    if not _OWN_HOST.fullmatch(host):
        abort(403, "The editor answers only to 127.0.0.1 and localhost.")
    follows_a_link = request.path == "/" and request.headers.get("Sec-Fetch-Dest") == "document"
    other_site = request.headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin")
    other_origin = request.headers.get("Origin", f"http://{host}") != f"http://{host}"
    if other_origin or (other_site and not follows_a_link):
        abort(403, "The editor does not answer other sites.")
    if request.endpoint in ("page", "static", "challenge"):  # which hold nothing of the user's
        return
    given = request.headers.get(OWN_HEADER, "").encode()
    if not any(
        hmac.compare_digest(given, ok.encode()) for ok in (signed(secret, challenge), secret)
    ):
        abort(403, "Open the whole address that 'ladderlab edit' printed, with its secret.")


def add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response
