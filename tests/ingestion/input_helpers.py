from attento.config.corpus import CorpusConfig
from attento.corpus.loading import aggregate_inputs
from attento.ingestion.input_store import InputStore
from attento.ingestion.source_files import SourceFiles
from attento.runtime.workspace import Workspace


def open_store(root):
    return InputStore(Workspace.open(root))


def count_clicks(store, *files, **changes):
    """Commit `files` and `changes`, and return the clicks of each query in the workspace."""
    staged = store.stage_changes(SourceFiles(files), **changes)
    staged.commit()
    return dict(aggregate_inputs(staged, CorpusConfig()).queries["query", "clicks"].rows())
