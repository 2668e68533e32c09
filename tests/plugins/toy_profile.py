"""A catalog of job postings, recognized by its URLs."""

from attento.sources.profile import SourceProfile


class JobProfile(SourceProfile):
    name = "jobs"
    description = "job postings"
    has_descriptive_titles = True

    def matches_collection(self, samples, config):
        return all("/jobs/" in (sample.url or "") for sample in samples)
