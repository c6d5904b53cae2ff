"""Everything that watches a program from outside. The lessons run without this folder."""
