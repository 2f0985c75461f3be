"""What bad input raises."""

import functools

from manille.text.language import current_language, say, speaking


class ManilleError(ValueError):
    """Bad input of any kind. Its message is translated only when it is shown, so its details are kept apart."""

    def __init__(self, message: str, /, **details: object) -> None:
        super().__init__(message)
        self.message = message
        self.details = details
        self.lang: str | None = None  # if the caller asked for one

    def __str__(self) -> str:
        with speaking(self.lang or current_language()):
            return say(self.message, **self.details)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({str(self)!r})"

    @functools.cached_property
    def args(self) -> tuple[str]:  # type: ignore[override]
        """The finished message. The base class keeps the template, from which a copy or a pickle is made."""
        return (str(self),)


class NotationError(ManilleError):
    """Text that doesn't read as a hand, a call, a fact or a table."""


class RulesError(ManilleError):
    """A rules file or a switch that doesn't describe a playable game."""


class IllegalError(ManilleError):
    """Input that reads well, but that cannot happen at the table."""


class SettingError(ManilleError):
    """A number of deals, a seed or another setting outside its range."""
