"""Everything that faces people: GitHub, the store, the pages and the command line."""
