"""Everything that speaks GitHub's protocols. Importing the package itself loads nothing heavy."""

DEFAULT_API_URL = "https://api.github.com"
