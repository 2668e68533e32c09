"""File readers, column mapping, row cleaning and the input store."""
