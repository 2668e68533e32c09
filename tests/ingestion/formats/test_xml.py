import gzip

import pytest

from attento.corpus.loading import load_corpus
from attento.errors import AttentoError
from attento.ingestion.formats import xml_elements

RSS = """<?xml version="1.0"?>
<rss version="2.0" xmlns:g="http://base.google.com/ns/1.0"><channel>
<title>Shop</title><link>https://a.example/</link><description>All products</description>
<item><title>Old</title><g:title>Café Lamp</g:title><g:id>007</g:id><link>https://a.example/7</link>
<g:product_type>Home &gt; Lamps</g:product_type><g:shipping><g:country>FR</g:country></g:shipping></item>
</channel></rss>"""
ATOM = """<feed xmlns="http://www.w3.org/2005/Atom" xmlns:m="http://base.google.com/ns/1.0">
<title>Shop</title><link rel="self" href="https://a.example/feed"/>
<entry><id>tag:a.example,2025:1</id><m:id>007</m:id><title type="html">Café Lamp</title>
<link rel="edit" href="https://a.example/edit"/><link href="https://a.example/7"/>
<m:product_type><![CDATA[Home > Lamps]]></m:product_type></entry></feed>"""
WXR = """

<?xml version="1.0" encoding="UTF-8" ?>
<!-- An export -->
<rss version="2.0"><channel><title>Blog</title>
<wp:category><wp:category_nicename>tea</wp:category_nicename><wp:category_parent>drinks</wp:category_parent>
<wp:cat_name>Tea</wp:cat_name></wp:category>
<wp:category><wp:category_nicename>drinks</wp:category_nicename><wp:category_parent/>
<wp:cat_name>Drinks</wp:cat_name></wp:category>
<wp:term><wp:term_taxonomy>nav_menu</wp:term_taxonomy><wp:term_slug>main</wp:term_slug>
<wp:term_name>Main</wp:term_name></wp:term>
<item><title>Green tea</title><wp:post_id>4</wp:post_id><wp:post_type>post</wp:post_type>
<content:encoded><![CDATA[<p>Steep\x0bit.</p>]]></content:encoded><excerpt:encoded>Short</excerpt:encoded>
<category domain="post_tag" nicename="hot">Hot</category>
<category domain="category" nicename="drinks">Drinks</category>
<category domain="category" nicename="tea">Tea</category>
<wp:postmeta><wp:meta_key>color</wp:meta_key><wp:meta_value>green</wp:meta_value></wp:postmeta>
<wp:comment><wp:comment_content>Nice</wp:comment_content></wp:comment></item>
</channel></rss>"""


@pytest.mark.parametrize(
    "content",
    [
        RSS,
        ATOM,
        gzip.compress(RSS.replace("\n", "").encode()),
        RSS.replace('"1.0"?>', '"1.0" encoding="ISO-8859-1"?>').encode("latin-1"),
        RSS.replace('"1.0"?>', '"1.0" encoding="UTF-16"?>').encode("utf-16"),
    ],
    ids=range(5),
)
def test_merchant_feeds(read_columns, content):
    rows = read_columns(content, "id", "title", "link", "product_type")
    assert rows == [("007", "Café Lamp", "https://a.example/7", "Home > Lamps")]


def test_wordpress_export(read_columns, write_file):
    rows = read_columns(WXR, "#line", "post_id", "content", "excerpt", "category", "post_tag")
    assert rows == [(12, "4", "<p>Steep it.</p>", "Short", "Drinks > Tea|Drinks|", "Hot")]
    paths = load_corpus(categories=[write_file(WXR)]).categories["path"].to_list()
    assert paths == [["Drinks"], ["Drinks", "Tea"]]


def test_rows_grouped_by_day(read_columns):
    row = "<row><query>{}</query><clicks>2</clicks><subtable><row><query>x</query></row></subtable></row>"
    days = f'<result date="2025-01-01">{row.format("a")}{row.format("b")}</result><result date="2025-01-02"/>'
    rows = read_columns(f"<results>{days}</results>", "date", "query")
    assert rows == [("2025-01-01", "a"), ("2025-01-01", "b")]


def test_a_feed_is_streamed_whole(read_columns, monkeypatch):
    monkeypatch.setattr(xml_elements, "MAX_RECORD_LENGTH", 1 << 20)
    items = "".join(
        f"<item><title>T{n}</title><description>{'x' * 9000}</description></item>" for n in range(2000)
    )
    assert read_columns(f"<rss>{items}</rss>", "title") == [(f"T{n}",) for n in range(2000)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('<!DOCTYPE rss [<!ENTITY a "b">]><rss><item><title>&a;</title></item></rss>', "XML entity a"),
        ('<!DOCTYPE rss [<!ENTITY a SYSTEM "other.txt">]><rss><item>&a;</item></rss>', "XML entity a"),
        (RSS[:-20], "invalid XML on line 5"),
        ("<rss>" + "<a>" * 200, "nested over 100"),
        ("<rss><item><title>" + "x" * (4 << 20), "XML record of over"),
        ("<rss><!--" + "x" * (4 << 20), "XML record of over"),
        ("<!DOCTYPE html>\n<html><body>Sign in</body></html>", "contains no table"),
        ('<?xml version="1.0" encoding="hex"?><rss/>', "unknown encoding hex"),
    ],
    ids=range(8),
)
def test_error_message_names_the_cause(read_columns, monkeypatch, content, message):
    monkeypatch.setattr(xml_elements, "MAX_RECORD_LENGTH", 1 << 20)
    with pytest.raises(AttentoError, match=message):
        read_columns(content, "title")
