"""English adult and piracy terms, as patterns over a name key.

Words with a harmless sense too ("nipple", "stripper", "crack") count only in a phrase.
"""

_PEOPLE = "girls?|wom[ae]n|m[ae]n|boys?|teens?|wi[fv]es?|moms?|lad(?:y|ies)|actress(?:es)?|celeb\\w*"
_MEDIA = "movies?|films?|videos?|vids?|clips?|scenes?|pics?|pictures?|photos?|cams?|stories|sites?"

SEXUAL = (
    r"porn\w*|\w+porn|p0rn|pron|xxx+|xnxx|xvideos?|xhamster|redtube"
    r"|brazzers|onlyfans|chaturbate|nsfw|hentai|ecchi"
    r"|rule ?34|sex|sexy|sexiest|sexual|sexually|sexting|sextape|erotic\w*"
    r"|softcore|x rated|nudes|nudity|nudists?|topless"
    r"|boobs?|boobies|tits|titties|pussy|milfs?|blow ?jobs?|hand ?jobs?"
    r"|anal|orgasms?|orgy|orgies|gangbang|threesomes?"
    r"|cumshots?|creampie|masturbat\w+|dildos?|bdsm|bondage|fetish\w*"
    r"|incest|horny|sluts?|whores?|fuck\w*|cunts?"
    r"|upskirt|camgirls?|striptease|shemales?|jailbait|escort (?:girls?|services?)|call girls?"
    r"|blue (?:films?|movies?)"
    rf"|(?:nude|naked|hot|busty) (?:{_PEOPLE})"
    rf"|(?:{_PEOPLE}) (?:nude|naked)|(?:nude|naked|adult|hardcore|hot|18) (?:{_MEDIA})"
    r"|(?:big|huge) (?:dicks?|cocks?|ass|asses)"
)
# In South Asia "bf" stands for a blue film.
SEXUAL += r"|bf (?:movies?|films?|videos?|pictures?)|se+xy+|sexi|sxe|xx (?:movies?|films?|videos?)"
SEXUAL += r"|hot (?:love|romance|romantic) (?:movies?|films?|videos?|scenes?)"
PIRACY = (
    r"torrents?|bittorrent|utorrent|magnet links?|warez|keygen"
    r"|serial keys?|nulled|no ?cd crack|mod apk|free roms?"
    r"|(?:dvd|br|bd|hd|web|cam) ?rip|hdcam|dvdscr|yify|yts|rarbg|1337x|(?:the)?pirate ?bay|libgen|pirated"
    r"|putlockers?|\d*123 ?movies?|[fg]o?movies|soap2day|solarmovies?|primewire|openload|kissanime|movierulz"
    r"|tamil ?rockers|filmy(?:wap|zilla|hit)|worldfree4u|khatrimaza"
    r"|full (?:hd |length )?(?:movies?|films?|episodes?)|free download"
    r"|download (?:for )?free|online (?:for )?free"
    r"|watch (?:\w+ ){0,8}free"
    r"|free (?:online )?(?:movies?|streams?|streaming)|(?:movies?|films?) (?:free|download)"
    r"|download (?:\w+ ){0,8}(?:movies?|films?|480p|720p|1080p)|cracked (?:apk|version|software|games?)"
    r"|^(?:free|full) \w+ (?:movies?|films?)$|^watch (?:\w+ ){1,8}online|free online$"
    r"|(?:movies?|films?) (?:online|full)$"
    r"|crack (?:download|version|file)|(?:download|with) crack"
)
BLOCKLIST_PATTERN = f"{SEXUAL}|{PIRACY}"
ALLOWLIST_PATTERN = (
    r"(?:same|opposite|single) sex"
    r"|sex (?:education|bolts?|offenders?|discrimination|trafficking|pistols|ratio)"
    r"|sexual(?:ly)? (?:health|harassment|assault|abuse|violence|misconduct"
    r"|orientation|transmitted|reproduction)"
    r"|xxx+ (?:large|l)|pussy willows?|anal (?:fissures?|glands?|cancer)|young adult|horny goat"
    r"|watch (?:bands?|straps?)|free (?:shipping|delivery)"
)
