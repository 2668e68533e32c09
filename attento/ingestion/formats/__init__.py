"""File formats, with one module each. Every reader returns a `Table` of string cells."""
