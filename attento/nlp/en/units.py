"""Units of measure as users and catalogs write them."""

_SPELLINGS = {
    "inch": 'in inches "',
    "ft": "foot feet '",
    "yd": "yard yards",
    "mm": "",
    "cm": "",
    "oz": "ounce ounces",
    "lb": "lbs pound pounds",
    "kg": "",
    "ml": "",
    "qt": "quart quarts",
    "gallon": "gal gallons",
    "volt": "v volts",
    "watt": "w watts",
    "amp": "amps",
    "hp": "",
    "btu": "",
    "psi": "",
    "gb": "",
    "tb": "",
}

UNITS = {spelling: unit for unit, others in _SPELLINGS.items() for spelling in (unit, *others.split())}
