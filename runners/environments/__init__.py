"""Releases, interpreters, installs, source builds and their cache."""
