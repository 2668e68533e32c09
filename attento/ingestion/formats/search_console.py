"""The rows of the Search Console API. The response does not name the dimensions in `keys`."""

import re
from typing import Any

# ISO 3166-1 alpha-3, with Kosovo and the unknown region. A three-letter query is rarely among them.
_COUNTRIES = """
abw afg ago aia ala alb and are arg arm asm ata atf atg aus aut aze bdi bel ben bes bfa bgd bgr bhr bhs bih
blm blr blz bmu bol bra brb brn btn bvt bwa caf can cck che chl chn civ cmr cod cog cok col com cpv cri cub
cuw cxr cym cyp cze deu dji dma dnk dom dza ecu egy eri esh esp est eth fin fji flk fra fro fsm gab gbr geo
ggy gha gib gin glp gmb gnb gnq grc grd grl gtm guf gum guy hkg hmd hnd hrv hti hun idn imn ind iot irl irn
irq isl isr ita jam jey jor jpn kaz ken kgz khm kir kna kor kwt lao lbn lbr lby lca lie lka lso ltu lux lva
mac maf mar mco mda mdg mdv mex mhl mkd mli mlt mmr mne mng mnp moz mrt msr mtq mus mwi mys myt nam ncl ner
nfk nga nic niu nld nor npl nru nzl omn pak pan pcn per phl plw png pol pri prk prt pry pse pyf qat reu rou
rus rwa sau sdn sen sgp sgs shn sjm slb sle slv smr som spm srb ssd stp sur svk svn swe swz sxm syc syr tca
tcd tgo tha tjk tkl tkm tls ton tto tun tur tuv twn tza uga ukr umi ury usa uzb vat vct ven vgb vir vnm vut
wlf wsm xkk yem zaf zmb zwe zzz
"""
# A dimension that matches none of these is the query, which the API writes in lowercase.
_PATTERNS = {
    "date": r"\d{4}-\d\d-\d\d",
    "hour": r"\d{4}-\d\d-\d\dT\S+",
    "page": r"[a-z-]+://.+",
    "device": "DESKTOP|MOBILE|TABLET",
    "country": f"(?i:{'|'.join(_COUNTRIES.split())})",
    "search_appearance": "[A-Z][A-Z_]{3,}",
}
_MIN_MATCH_RATIO = 0.9


def name_dimensions(rows: list[Any]) -> list[Any]:
    """Replace `keys` by one field for each dimension. Two that look alike are named `keys.POSITION`."""
    keyed = [row for row in rows if type(row) is dict and type(row.get("keys")) is list]
    names = [_classify_dimension(values) for values in zip(*(row["keys"] for row in keyed), strict=False)]
    names = [name if names.count(name) == 1 else f"keys.{n}" for n, name in enumerate(names, 1)]
    return [
        dict(zip(names, row["keys"], strict=False)) | {key: row[key] for key in row if key != "keys"}
        if type(row) is dict and type(row.get("keys")) is list
        else row
        for row in rows
    ]


def _classify_dimension(values: tuple[Any, ...]) -> str:
    distinct = set(map(str, values))
    for name, pattern in _PATTERNS.items():
        if sum(map(bool, map(re.compile(pattern).fullmatch, distinct))) >= _MIN_MATCH_RATIO * len(distinct):
            return name
    return "query"
