"""Query understanding (GIANT 4): what a query names, its rewrites, and the documents to boost."""
