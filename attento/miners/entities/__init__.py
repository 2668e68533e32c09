"""Open entities and their clusters (Jain and Pennacchiotti, 2010)."""
