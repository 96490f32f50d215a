"""Runs the script inside the sandbox, under the interpreter of the release being measured.

It is copied in as the package `_reprobot`, and never imported by the runner. It needs nothing but
the standard library of Python 3.6 or later. It loads no module from disk that the script might
import, since that would take the module's cost out of the script's figures.
"""
