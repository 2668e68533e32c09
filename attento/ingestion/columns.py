"""The standard roles, their common headers, and the `--column` option. See also `known_formats`."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import translate
from functools import cache

from attento.errors import AttentoError
from attento.ingestion.options import InputType

MAX_TIERS = 20

# Each role's headers, as patterns for `match_headers`.
_DOCUMENT = {
    "doc_id": "docid documentid eventattributesobjectobjectid objectid productid itemid sku articleid pageid "
    "contentid resultid clickedid clickeddocid asin doc document 文档id 商品id id",
    "url": "url clickurl clickedurl documenturl docurl pageurl producturl resulturl landingpage "
    "finalurl link permalink href uri 链接 网址",
    "title": "title doctitle documenttitle pagetitle producttitle itemtitle clickedtitle resulttitle "
    "headline productname itemname eventattributesobjectname 标题 商品名称 name",
    "category": "category categorypath categoryname productcategory categories breadcrumb breadcrumbs "
    "section 分类 类别 类目",
}
QUERY_HEADERS = (
    "query userquery searchquery searchterm searchterms customersearchterm querytext searchphrase "
    "queries searchstring querystring search term q 查询 查询词 搜索词 搜索字词"
)
TOP_QUERIES_HEADERS = (
    "topqueries 热门查询 热门查询数 熱門查詢項目 häufigstesuchanfragen requêteslesplusfréquentes "
    "consultasprincipales principaisconsultas querypiùfrequenti meestuitgevoerdezoekopdrachten "
    "популярныезапросы 上位のクエリ 인기검색어"
)
KEYWORD_HEADERS = "searchkeyword keyword 关键词"  # may be an advertiser's bid keyword, not the user's text
PAGE_HEADERS = "page pagelocation pagepath path clickedpage resultpage seite pagina página 网页 ページ"
"""Headers that have the role `url` only if their values are URLs: `page` is often a page number."""
_LOG = {
    "query": f"{QUERY_HEADERS} {TOP_QUERIES_HEADERS} {KEYWORD_HEADERS}",
    **_DOCUMENT,
    "clicks": "clicks clickcount numclicks nclicks totalclicks urlclicks clicked click isclick isclicked "
    "wasclicked hasclick hasclicked didclick gotclick userclicked clickflag clickedflag 是否点击 "
    "count searches frequency eventcount searchcount totalsearches uniquesearches totaluniquesearches "
    "点击次数 点击量 点击数 點擊 klicks clics cliques clic klikken клики クリック数 클릭수",
    "time": "time timestamp datetime clicktime querytime eventtime eventtimestamp searchtime "
    "createdat ts 时间",
    "day": "date day datadate eventdate clickdate 日期",
    "user": "user userid anonid visitorid visitor customerid userpseudoid uid 用户 用户id clientid",
    "session": "session sessionid gasessionid visitid sid 会话 会话id",
    "query_id": "queryid",
    "action": "actionname",
    "event": "eventtype eventname event interactiontype interaction actiontype action 事件类型 行为类型",
    "application": "application",
    "client": "clientid",
    "agent": "useragent httpuseragent",
}
_DOCUMENTS = {
    **_DOCUMENT,
    "doc_id": f"{_DOCUMENT['doc_id']} hitid",
    "text": "text body content description abstract summary overview 正文 内容",
    "published": "published publishedat publisheddate publishdate publicationdate datepublished pubdate "
    "releasedate date time timestamp 发布时间 发布日期 日期 时间",
}
_ENTITIES = {
    "name": "name entity entityname names entities label title 名称 实体",
    "aliases": "aliases alias synonyms altlabels othernames alsoknownas aka 别名",
    "concept": "concept concepts type types entitytype isa kind class 概念 类型",
    "category": _DOCUMENT["category"],
}
_CATEGORIES = {
    **{f"tier{n}": f"tier{n} level{n} l{n} category{n} categorylevel{n}" for n in range(MAX_TIERS)},
    "path": "path categorypath fullpath breadcrumb breadcrumbs 路径",
    "id": "id uniqueid categoryid code",
    "parent": "parent parentid parentcategory parentcategoryid parentname parentcode 上级 父类",
    "name": "name categoryname category categories label title 名称 分类",
    "subcategory": "subcategory",
}
SYNONYMS = dict(zip(InputType, (_LOG, _DOCUMENTS, _ENTITIES, _CATEGORIES), strict=True))
DOCUMENT_ROLES = frozenset({"doc_id", "url", "title"})
NO_COLUMN = "none"
_FILTER_ROLES = ("status", "post_type")  # of the row filters in `known_formats`
_ROLE_ALIASES = {
    "id": ("doc_id",), "doc_id": ("id",), "time": ("published",), "date": ("day", "published"),
    "user_agent": ("agent",), "event_type": ("event",), "action_name": ("action",), "type": ("concept",),
}  # fmt: skip


def normalize_header(header: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", header).lower())


def index_headers(header: Iterable[str]) -> dict[str, str]:
    """Return the first column name for each normalized header, in column order."""
    name_by_key: dict[str, str] = {}
    for name in header:
        name_by_key.setdefault(normalize_header(name), name)
    return name_by_key


def match_headers(patterns: str, name_by_key: Mapping[str, str]) -> list[str]:
    """Return the names that match the space-separated `patterns`, in which `*` is a wildcard.

    Exact matches come first, in the order of `patterns`. Wildcard matches follow, in column order.
    """
    keys, wildcard = _compile_patterns(patterns)
    names = [name_by_key[key] for key in keys if key in name_by_key]
    if wildcard:
        names += [name for key, name in name_by_key.items() if key not in keys and wildcard.match(key)]
    return names


@cache
def _compile_patterns(patterns: str) -> tuple[tuple[str, ...], re.Pattern[str] | None]:
    globs = dict.fromkeys("*".join(map(normalize_header, glob.split("*"))) for glob in patterns.split())
    wildcard = "|".join(translate(glob) for glob in globs if "*" in glob)
    return tuple(glob for glob in globs if "*" not in glob), re.compile(wildcard) if wildcard else None


@dataclass(frozen=True)
class ColumnOverrides:
    """The parsed `--column` options, keyed by role."""

    headers: Mapping[str, str]
    positions: Mapping[str, int] = field(default_factory=dict)
    absent_roles: tuple[str, ...] = ()

    def resolve(self, header: Sequence[str], roles: Collection[str]) -> dict[str, str | None]:
        """Return the column of each overridden member of `roles`, or None if it is declared absent."""
        name_by_key = index_headers(header)
        keys = {role: normalize_header(name) for role, name in self.headers.items()}
        columns: dict[str, str | None] = dict.fromkeys(self.absent_roles)
        columns |= {role: name_by_key[key] for role, key in keys.items() if key in name_by_key}
        columns |= {role: header[n - 1] for role, n in self.positions.items() if n <= len(header)}
        resolved = {}
        for role, name in columns.items():
            if target := next((r for r in (role, *_ROLE_ALIASES.get(role, ())) if r in roles), None):
                resolved[target] = name
        return resolved


def parse_column_overrides(options: Iterable[str]) -> ColumnOverrides:
    headers, positions, absent_roles = {}, {}, []
    valid_roles = {*_FILTER_ROLES, *_ROLE_ALIASES}.union(*SYNONYMS.values())
    for option in options:
        role, _, column = (part.strip() for part in option.partition("="))
        role = role.lower()
        if not column.strip("0") or role not in valid_roles:
            raise AttentoError(
                f"--column {option} is invalid: write ROLE=HEADER, ROLE=POSITION (from 1) or ROLE=none, "
                "where ROLE is one of query, doc_id, url, title, clicks, time, date, user, session, "
                "category, text, published, name, aliases, concept, parent, path."
            )
        if column.isascii() and column.isdigit():
            positions[role] = int(column)
        elif column.lower() == NO_COLUMN:
            absent_roles.append(role)
        else:
            headers[role] = column
    return ColumnOverrides(headers, positions, tuple(absent_roles))
