"""Refusing a request."""

import errno

from aiohttp import web

from companion.storage.settings import DamagedSettingsError, SettingError

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class RefusalError(Exception):
    """The page translates `reason` and fills in `details`. `advice` is for scripts' authors."""

    def __init__(self, status: int, reason: str, advice: str, **details: str) -> None:
        super().__init__(advice)
        self.status = status
        self.reason = reason
        self.advice = advice
        self.details = details

    def response(self) -> web.Response:
        refusal = {"error": self.reason, "advice": self.advice, **self.details}
        return web.json_response(refusal, status=self.status)


def malformed(advice: str) -> RefusalError:
    return RefusalError(400, "malformed", advice)


def not_saved(error: Exception) -> RefusalError:
    key = error.key if isinstance(error, SettingError) else ""
    if isinstance(error, SettingError | DamagedSettingsError):
        cause = "settings-line" if key else "settings-file"
    else:
        cause = "disk-full" if getattr(error, "errno", None) in _NO_ROOM else "disk"
    return RefusalError(507, "not-saved", str(error), cause=cause, key=key)
