"""The base of every shared value, and the error whose message is meant for people."""

from pydantic import BaseModel, ConfigDict


class Value(BaseModel):
    """A frozen value with a JSON form.

    Unknown fields are ignored, so that a bot and a runner of different releases understand each
    other. A new field needs a default, so that stored documents keep opening.
    """

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, defer_build=True)


class UserError(Exception):
    """A problem that the person asking can mend. The message names the cause and the remedy.

    Like every note, finding and warning, it is plain text in which only `backticks` have meaning.
    """
