"""A verb's forms, by rule, with word frequencies to choose between the rules."""

from functools import lru_cache

from attento.nlp.en.frequencies import get_zipf_frequency

_IRREGULAR = [
    forms.split("/")
    for forms in """
    be/was/been beat/beat/beaten become/became/become begin/began/begun bite/bit/bitten blow/blew/blown
    break/broke/broken bring/brought build/built burst/burst buy/bought cast/cast catch/caught
    choose/chose/chosen come/came/come cost/cost cut/cut deal/dealt do/did/done draw/drew/drawn
    drive/drove/driven eat/ate/eaten fall/fell/fallen feel/felt fight/fought find/found flee/fled
    fly/flew/flown forbid/forbade/forbidden freeze/froze/frozen get/got give/gave/given go/went/gone
    grow/grew/grown have/had hear/heard hide/hid/hidden hit/hit hold/held hurt/hurt keep/kept
    know/knew/known lay/laid lead/led leave/left lend/lent let/let lose/lost make/made mean/meant meet/met
    overtake/overtook/overtaken overthrow/overthrew/overthrown pay/paid put/put quit/quit
    retake/retook/retaken rise/rose/risen run/ran/run say/said see/saw/seen seek/sought sell/sold send/sent
    set/set shake/shook/shaken shoot/shot show/showed/shown shrink/shrank/shrunk shut/shut sing/sang/sung
    sink/sank/sunk speak/spoke/spoken spend/spent split/split spread/spread stand/stood steal/stole/stolen
    strike/struck swear/swore/sworn sweep/swept take/took/taken tear/tore/torn tell/told think/thought
    throw/threw/thrown undergo/underwent/undergone uphold/upheld upset/upset win/won
    withdraw/withdrew/withdrawn write/wrote/written
    """.split()  # noqa: SIM905
]
_LEMMAS = {form: forms[0] for forms in _IRREGULAR for form in forms} | {
    "am": "be", "are": "be", "is": "be", "were": "be", "has": "have", "does": "do", "goes": "go",
    "dying": "die", "focused": "focus", "focuses": "focus", "focusing": "focus",
}  # fmt: skip
_PARTICIPLES = {forms[0]: forms[-1] for forms in _IRREGULAR}
_SIBILANTS = ("ss", "x", "zz", "ch", "sh", "o")


@lru_cache(maxsize=1 << 16)
def lemmatize_verb(verb: str) -> str:
    """`verb` is in lower case: "bans", "banned" and "banning" give "ban"."""
    if verb in _LEMMAS:
        return _LEMMAS[verb]
    if verb.endswith(("ies", "ied")) and len(verb) > 4:
        return verb[:-3] + "y"
    if verb.endswith("s") and not verb.endswith(("ss", "us")):
        return verb[:-2] if verb.endswith("es") and verb[:-2].endswith(_SIBILANTS) else verb[:-1]
    if verb.endswith("eed"):
        return verb[:-1] if verb.endswith(("agreed", "decreed", "freed", "teed")) else verb
    stem = verb.removesuffix("ed") if verb.endswith("ed") else verb.removesuffix("ing")
    if stem == verb or not set(stem) & set("aeiouy"):
        return verb
    if stem.endswith(("iz", "v")):
        return stem + "e"
    # "Planed" is not a form of "plan", which doubles its last letter.
    doubles = get_zipf_frequency(stem + stem[-1] + "ed") > get_zipf_frequency(stem + "ed") - 1 > 0
    if doubles and get_zipf_frequency(stem + "e") > get_zipf_frequency(stem) - 2:
        return stem + "e"
    candidates = [stem, stem + "e", *([stem[:-1]] if stem[-2:] == 2 * stem[-1] else [])]
    # Only the correct lemma has a form in -s as well.
    best = max(
        candidates, key=lambda base: min(get_zipf_frequency(base), get_zipf_frequency(to_third_person(base)))
    )
    return best if get_zipf_frequency(best) else verb


def to_third_person(base: str) -> str:
    if base.endswith("y") and base[-2:-1] not in "aeiou":
        return base[:-1] + "ies"
    return "has" if base == "have" else base + ("es" if base.endswith(_SIBILANTS) else "s")


def to_past_participle(base: str) -> str:
    if base in _PARTICIPLES:
        return _PARTICIPLES[base]
    if base.endswith("y") and base[-2:-1] not in "aeiou":
        return base[:-1] + "ied"
    return (
        base + "d" if base.endswith("e") else max(base + "ed", base + base[-1] + "ed", key=get_zipf_frequency)
    )
