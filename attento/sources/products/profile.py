"""The profile of product catalogs."""

from attento.sources.profile import SourceProfile


class ProductProfile(SourceProfile):
    name = "products"
    description = "a product catalog"
    has_descriptive_titles = True

    def matches_collection(self, samples: object, config: object) -> bool:
        return True
