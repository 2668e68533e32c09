"""Keywords for sponsored search (Jain and Pennacchiotti, section 4)."""
