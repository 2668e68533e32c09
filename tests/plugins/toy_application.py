"""An application whose index is the sorted list of node names."""

import json

from attento.apps.application import Application
from attento.runtime.files import write_atomically


class NameListApplication(Application):
    name = "names"

    def write_index(self, path, published, mined, models):
        write_atomically(path, json.dumps(sorted(node.name for node in published.nodes)))

    def load_service(self, path, models):
        return json.loads(path.read_bytes())
