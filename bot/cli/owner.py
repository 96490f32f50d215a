"""The settings of this machine's owner, with mistakes put in plain words."""

from pydantic import ValidationError

from reproducers.values import UserError
from runners.settings import RunnerSettings


def runner_settings() -> RunnerSettings:
    try:
        return RunnerSettings()
    except ValidationError as error:
        faults = (
            f"`REPROBOT_{str(fault['loc'][0]).upper()}`: {fault['msg']}."
            for fault in error.errors()
        )
        raise UserError(f"{' '.join(faults)} Correct it, or unset it for the default.") from None
