"""Reads the stored names of an index file without the product's reader."""

import json


def read_array_names(path):
    content = path.read_bytes()
    header = json.loads(content[8 : 8 + int.from_bytes(content[:8], "little")])
    return {name.split("/")[0] for name in header["arrays"]}
