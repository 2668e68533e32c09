from attento.api.curation import curate

with curate(".attento") as curation:
    merged = curation.merge("family cars", into="cars")
    curation.undo(merged.id)
