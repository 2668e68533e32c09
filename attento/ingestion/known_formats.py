"""The exports of common tools, described as data. To support another tool, add a member to `KNOWN_FORMATS`.

Headers are patterns for `columns.match_headers`. Expressions refer to the string cells by role.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

import polars as pl

from attento.ingestion.cleaning.text import strip_markup
from attento.ingestion.columns import KEYWORD_HEADERS, PAGE_HEADERS, QUERY_HEADERS, TOP_QUERIES_HEADERS
from attento.ingestion.options import InputType
from attento.ingestion.report import DropReason


@dataclass(frozen=True)
class KnownFormat:
    name: str
    input_type: InputType
    signature: tuple[str, ...] = ()  # each pattern must match a column
    excluded: str = ""  # no column may match
    layout: str | None = None
    """For headers in an unknown language: a regular expression over `column_values.describe_layout`."""
    roles: Mapping[str, str] = field(default_factory=dict)
    """These precede `SYNONYMS`. An empty pattern disables a role; a non-standard role serves expressions."""
    positions: Mapping[str, int] = field(default_factory=dict)  # of the roles that no header matches, from 1
    ignored: str = ""  # headers that do not have their usual meaning
    row_filters: tuple[tuple[DropReason, pl.Expr], ...] = ()  # conditions for dropping a row
    transforms: Mapping[str, pl.Expr] = field(default_factory=dict)
    fallbacks: Mapping[str, str] = field(default_factory=dict)
    """The non-standard role that fills the blank cells of a standard role, after `transforms`."""
    is_aggregated: bool = False  # the vendor has removed the rare queries
    restates_days: bool = False  # the vendor revises past days
    has_compare_mode: bool = False  # a metric may have one column per period or filter
    has_sparse_queries: bool = False  # the query key may first appear anywhere in the file


def get_cell(role: str) -> pl.Expr:
    """Return the trimmed cell of `role`, or null if it is blank."""
    return pl.col(role).str.strip_chars().replace(["", "NULL", "\\N"], None)


def _is_not_one_of(role: str, *values: str) -> pl.Expr:
    return ~get_cell(role).str.to_lowercase().is_in(values)


_PERSON_IDS = "user userid visitorid clientid userpseudoid session sessionid"
_CLICKS = (
    "clicks urlclicks klicks clics cliques clic klikken klick klik klikk kliknięcia kliknutí klikkaukset "
    "kattintások clicuri tıklamalar tıklama клики кліки クリック数 클릭수 点击次数 點擊 點擊次數 点击量 "
    "sốlầnnhấp lượtnhấp คลิก النقرات"
)
_IMPRESSIONS = (
    "impressions impr impressionen impresiones impressões impressioni vertoningen weergaven wyświetlenia "
    "wyśw exponeringar gösterimler göstr показы 表示回数 노출 노출수 展示 展示次数 曝光 曝光次數"
)
_SEARCH_TERM = (
    "searchterm searchterms searchtermviewsearchterm suchbegriff termederecherche termesderecherche "
    "términodebúsqueda términosdebúsqueda termodepesquisa terminediricerca zoekterm wyszukiwanehasło sökterm "
    "søgeterm søkeord hakutermi vyhledávacídotaz aramaterimi istilahpenelusuran cụmtừtìmkiếm поисковыйзапрос "
    "пошуковийтермін 検索語句 검색어 搜索字词 搜尋字詞"
)
_BID_KEYWORD = (
    "keyword searchkeyword keywordtext motclé palabraclave palavrachave parolachiave zoekwoord słowokluczowe "
    "ключевоеслово キーワード 키워드 关键字 关键词 關鍵字"
)
_AD_STRUCTURE = (
    "impr addedexcluded adgroup* campaign campaignname kampagne anzeigengruppe campagne groupedannonces "
    "campaña grupodeanuncios campanha grupodeanúncios campagna advertentiegroep kampania kampanj kampanya "
    "кампания キャンペーン 広告グループ 캠페인 广告系列 广告组 廣告活動 *cpc*"
)
_MATCH_TYPE = (
    "*matchtype keywordoption übereinstimmungstyp typedecorrespondance tipodeconcordancia tipodecorr* "
    "zoektype typdopasowania типсоответствия マッチタイプ 검색유형 匹配类型 比對類型"
)
_AD_COST = "cost kosten coût coste costo custo koszt стоимость 費用 费用 비용 *cpc* metricscostmicros"
_AD_CLICKS = (
    f"{_CLICKS} metricsclicks interactions interaktionen interacciones interações interazioni interacties "
    "interakcje взаимодействия インタラクション インタラクション数 상호작용수 互动次数 互動 互動次數"
)
_DAY = (
    "day date segmentsdate tag datum jour día fecha dia data giorno dag dzień день дата 日 日付 日期 天 날짜"
)

_UBI_ROLES = {
    "query": "userquery",
    "doc_id": "eventattributesobjectobjectid objectid",
    "url": "eventattributesobjecturl eventattributesobjectobjectdetailurl",
    "title": "eventattributesobjectname eventattributesobjectobjectdetailtitle",
    "description": "eventattributesobjectdescription",
}
_UBI = tuple(
    KnownFormat(
        "ubi",
        InputType.LOG,
        signature,
        roles=_UBI_ROLES,
        ignored="id pageid name",  # of the record and of the page that sent it, not of the result
        fallbacks={"title": "description"},
    )
    for signature in (("queryid", "userquery actionname"), ("userquery", "actionname"))
)

# Compare mode adds the period or the filter to each metric's header.
_PERIOD_CLICKS = " ".join(f"*{header}*" for header in _CLICKS.split())
_PERIOD_IMPRESSIONS = " ".join(f"*{header}*" for header in _IMPRESSIONS.split())
_QUERY = "query suchanfrage requête consulta zoekopdracht zapytanie запрос クエリ 검색어 查询 查詢"
_PAGE = f"{PAGE_HEADERS} landingpage"
_POSITION = "*position *posición *posição *posizione *positie *pozycja *позиция *掲載順位 *게재순위 *排名"
_SEARCH_CONSOLE = (
    KnownFormat(
        "search-console",
        InputType.LOG,
        ("datadate", "query", "clicks"),
        _PERSON_IDS,
        is_aggregated=True,
        restates_days=True,
    ),
    KnownFormat(
        "search-console",
        InputType.LOG,
        (_QUERY, _PERIOD_CLICKS, _PERIOD_IMPRESSIONS, f"{_PAGE} *ctr 点击率", _POSITION),
        f"{_PERSON_IDS} docid documentid productid sku",
        roles={"query": _QUERY, "url": _PAGE, "clicks": f"{_CLICKS} {_PERIOD_CLICKS}", "day": _DAY},
        ignored="previous*",
        has_compare_mode=True,
        is_aggregated=True,
        restates_days=True,
    ),
    KnownFormat(
        "search-console",
        InputType.LOG,
        (TOP_QUERIES_HEADERS, _PERIOD_CLICKS),
        _PERSON_IDS,
        roles={"query": TOP_QUERIES_HEADERS, "clicks": _PERIOD_CLICKS},
        ignored="previous*",
        has_compare_mode=True,
        is_aggregated=True,
    ),
    KnownFormat(
        "search-console",
        InputType.LOG,
        excluded=f"{QUERY_HEADERS} {KEYWORD_HEADERS} {_SEARCH_TERM} label",
        layout="qiip[in]|qiiiipp[in]{2}",  # query, clicks, impressions, CTR and position, for 1 or 2 periods
        positions={"query": 1, "clicks": 2},
        row_filters=((DropReason.NOT_DATA, pl.col("clicks").str.contains(r"\p{L}")),),  # the header
        has_compare_mode=True,
        is_aggregated=True,
    ),
)

_GOOGLE_ADS = (
    KnownFormat(
        "google-ads",
        InputType.LOG,
        (
            _SEARCH_TERM,
            _AD_CLICKS,
            f"{_AD_STRUCTURE} {_BID_KEYWORD}",
            f"{_IMPRESSIONS} metricsimpressions {_MATCH_TYPE} {_AD_COST}",
        ),
        _PERSON_IDS,
        roles={"query": _SEARCH_TERM, "clicks": _AD_CLICKS, "day": _DAY, "user": ""},
        is_aggregated=True,
    ),
    # A keyword report, or search terms under an unknown header. The user must name the query column.
    KnownFormat(
        "google-ads",
        InputType.LOG,
        (_BID_KEYWORD, _AD_CLICKS, _AD_STRUCTURE, f"{_MATCH_TYPE} adgroup*"),
        f"{_PERSON_IDS} {QUERY_HEADERS}",
        roles={"query": "", "clicks": _AD_CLICKS, "day": _DAY, "user": ""},
        is_aggregated=True,
    ),
)

_GA4_SEARCH_TERM = f"{_SEARCH_TERM} eventparamssearchterm customeventsearchterm"
_GA4_EVENT_COUNT = (
    "eventcount ereignisanzahl nombredévénements númerodeeventos contagemdeeventos conteggioeventi "
    "aantalgebeurtenissen liczbazdarzeń количествособытий イベント数 이벤트수 事件数 事件計數"
)
_GA4_COUNT = f"{_GA4_EVENT_COUNT} views sessions totalusers activeusers"
_GA4_ROLES = {
    "query": _GA4_SEARCH_TERM,
    "doc_id": "itemid itemsitemid eventparamsitemid",
    "url": "pagelocation eventparamspagelocation pagepath*",
    "title": "itemname itemsitemname eventparamsitemname",
    "page_title": "pagetitle* eventparamspagetitle",
}
# The page of a search event is the list of results, not a clicked result.
_IS_RESULTS_PAGE = pl.col("event").is_in(["view_search_results", "search"]).fill_null(False) | pl.col(
    "url"
).str.contains("[?&](?:q|s|search|query|keyword)=").fill_null(False)
_GA4_TRANSFORMS = {
    # An item list of several values is an impression.
    "doc_id": pl.when(~pl.col("doc_id").str.ends_with("|")).then("doc_id"),
    "url": pl.when(~_IS_RESULTS_PAGE).then("url"),
    "title": pl.when(~pl.col("title").str.ends_with("|")).then("title"),
    "page_title": pl.when(~_IS_RESULTS_PAGE).then("page_title"),
}
_GA4 = (
    KnownFormat(
        "ga4",
        InputType.LOG,
        ("userpseudoid", "eventname eventtimestamp gasessionid pagelocation"),
        roles={
            **_GA4_ROLES,
            "user": "userpseudoid",  # `user_id` is empty unless the user has signed in
            "session": "gasessionid eventparamsgasessionid",
        },
        # A session id is its start time, so it is unique only for one user.
        transforms={**_GA4_TRANSFORMS, "session": get_cell("user") + "/" + get_cell("session")},
        fallbacks={"title": "page_title"},
        has_sparse_queries=True,
    ),
    KnownFormat(
        "ga4",
        InputType.LOG,
        (_GA4_SEARCH_TERM, _GA4_COUNT),
        f"{_PERSON_IDS} {_CLICKS} searches count",
        roles={**_GA4_ROLES, "clicks": _GA4_COUNT, "day": _DAY, "time": "datehour*", "user": ""},
        transforms=_GA4_TRANSFORMS,
        fallbacks={"title": "page_title"},
    ),
)

_MATOMO_SEARCHES = "searches suchen suchanfragen recherches búsquedas pesquisas ricerche nbvisits visits"
_MATOMO_LABEL = "label keyword bezeichnung libellé etiqueta etichetta"
_MATOMO_METRICS = "nbvisits nbpagespersearch searchresultspages searchexits metadatasegment metadatensegment"
_MATOMO = KnownFormat(
    "matomo",
    InputType.LOG,
    (f"{_MATOMO_LABEL} {_SEARCH_TERM}", f"{_MATOMO_SEARCHES} uniquepageviews", _MATOMO_METRICS),
    "entrynbvisits entrances url metadataurl logo metadatalogo",  # of the reports on pages and visitors
    roles={
        "query": f"{_MATOMO_LABEL} {_SEARCH_TERM}",
        "clicks": f"{_MATOMO_SEARCHES} uniquepageviews",
        "filter": "segment metadatasegment metadatensegment",
    },
    row_filters=(
        (DropReason.NOT_DATA, get_cell("query").is_in(["Others", "Andere", "Autres", "Otros", "-1"])),
        (DropReason.NO_QUERY, get_cell("query") == "Keyword not defined"),
        (DropReason.NO_QUERY, ~get_cell("filter").str.contains("Keyword==")),
    ),
)

_SEARCH_TERM_REPORT = KnownFormat(
    "search-terms",
    InputType.LOG,
    (_SEARCH_TERM, _AD_CLICKS),
    f"{_PERSON_IDS} {QUERY_HEADERS}",
    roles={"query": _SEARCH_TERM, "clicks": _AD_CLICKS},
)

_IS_REPEATED_PRODUCT = pl.all_horizontal(pl.col(role) == pl.col(role).shift() for role in ("doc_id", "title"))
_SHOPIFY = KnownFormat(
    "shopify",
    InputType.DOCUMENTS,
    ("handle urlhandle", "title", "bodyhtml vendor variantsku variantssku variantprice option1*"),
    roles={
        "doc_id": "handle urlhandle",
        "text": "bodyhtml description",
        "category": "productcategory standardizedproducttype",
        "product_type": "type producttype customproducttype",
        "published": "publishedat",
    },
    ignored="published",
    row_filters=(
        (DropReason.VARIANT, get_cell("doc_id").is_not_null() & get_cell("title").is_null()),
        (DropReason.VARIANT, _IS_REPEATED_PRODUCT),
    ),
    transforms={
        "text": strip_markup(pl.col("text")),
        "category": get_cell("category").replace("Uncategorized", None),
    },
    fallbacks={"category": "product_type"},
)

_WOO_NAME = "name nom nombre nome naam"
_WOO_SKU = "sku artikelnummer ugs cod"
_WOO_CATEGORIES = (
    "categories categoriesname kategorien catégories categorías categorias categorie categorieën"
)
_WOO_SUMMARY = (
    "shortdescription kurzbeschreibung descriptioncourte descripcióncorta descriçãocurta brevedescrizione "
    "kortebeschrijving"
)
_FIRST_LIST_ITEM = (
    pl.col("category").str.extract(r"^((?:\\,|[^,])*)").str.replace_all("\\,", ",", literal=True)
)
_WOOCOMMERCE = KnownFormat(
    "woocommerce",
    InputType.DOCUMENTS,
    (_WOO_NAME, _WOO_CATEGORIES, f"{_WOO_SKU} regularprice", f"{_WOO_SUMMARY} regularprice published type"),
    roles={
        "doc_id": _WOO_SKU,
        "post_id": "id",
        "title": _WOO_NAME,
        "text": "description beschreibung descripción descrição descrizione beschrijving",
        "summary": _WOO_SUMMARY,
        "category": "categories kategorien catégories categorías categorias categorie categorieën",
        "category_names": "categoriesname",
        "product_type": "type typ tipo",
        "published": "datecreated",
    },
    ignored="published",
    row_filters=((DropReason.VARIANT, pl.col("product_type").str.contains(r"\bvariation\b")),),
    transforms={
        # The exporter writes a line break as a backslash and "n".
        **{role: strip_markup(pl.col(role).str.replace_all(r"\\n", " ")) for role in ("text", "summary")},
        "category": _FIRST_LIST_ITEM,
    },
    fallbacks={"doc_id": "post_id", "text": "summary", "category": "category_names"},
)

# Commas separate product types, except in an enumeration such as "Food, Beverages & Tobacco".
_FIRST_PRODUCT_TYPE = get_cell("category").str.extract(r"^((?:[^,]|,[^>]*? & )*)")
_MERCHANT = KnownFormat(
    "merchant",
    InputType.DOCUMENTS,
    ("id gid", "title gtitle", "link glink *imagelink", "*producttype *googleproductcategory *imagelink gid"),
    roles={
        "doc_id": "id gid",
        "title": "title gtitle",
        "url": "link glink",
        "text": "description gdescription summary",
        "category": "producttype gproducttype",
        "google_category": "googleproductcategory ggoogleproductcategory",
    },
    transforms={
        "text": strip_markup(pl.col("text")),
        "category": _FIRST_PRODUCT_TYPE,
        "google_category": pl.when(pl.col("google_category").str.contains(r"\p{L}")).then("google_category"),
    },
    fallbacks={"category": "google_category"},
)

_SHORTCODE = r"\[(?:/[a-z][\w-]*|[a-z][\w-]*\s+[\w-]+=[^\[\]]*|gallery|caption|embed|[a-z]+_\w+)\]"
_WORDPRESS = KnownFormat(
    "wordpress",
    InputType.DOCUMENTS,
    (
        "posttitle titlerendered title",
        "posttitle titlerendered poststatus posttype wpposttype postcontent postpassword",
    ),
    roles={
        "doc_id": "id postid wppostid",
        "url": "link permalink url guid",
        "title": "posttitle titlerendered title",
        "text": "postcontent contentrendered contentencoded content",
        "summary": "postexcerpt excerptrendered excerptencoded excerpt",
        "published": "postdate wppostdate date pubdate",
        "category": "category categories postcategory embeddedwptermname",
        "status": "poststatus wpstatus status",
        "post_type": "posttype wpposttype type",
        "password": "postpassword wppostpassword password",
        "is_protected": "contentprotected",
    },
    row_filters=(
        # Plugins store orders and contact form messages as published posts of their own types.
        (DropReason.NOT_CONTENT, _is_not_one_of("post_type", "post", "page", "product")),
        (DropReason.UNPUBLISHED, _is_not_one_of("status", "publish", "published")),
        (DropReason.UNPUBLISHED, get_cell("password").is_not_null()),
        (DropReason.UNPUBLISHED, _is_not_one_of("is_protected", "false", "0")),
    ),
    transforms={
        role: strip_markup(pl.col(role).str.replace_all(_SHORTCODE, " ")) for role in ("text", "summary")
    },
    fallbacks={"text": "summary"},
)

KNOWN_FORMATS = (
    *_UBI,
    *_GOOGLE_ADS,
    *_GA4,
    _MATOMO,
    *_SEARCH_CONSOLE,
    _SEARCH_TERM_REPORT,
    _SHOPIFY,
    _WORDPRESS,
    _WOOCOMMERCE,
    _MERCHANT,
)
"""The first match applies."""
