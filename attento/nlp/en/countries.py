"""Countries with their aliases and demonyms, which cannot be learned from a small log."""

from attento.nlp.word_lists import parse_word_set

# name/other name=adjective/other adjective
_COUNTRIES = """
Afghanistan=Afghan; Albania=Albanian; Algeria=Algerian; Andorra=Andorran; Angola=Angolan;
Antigua and Barbuda=; Argentina=Argentine/Argentinian; Armenia=Armenian; Australia=Australian;
Austria=Austrian; Azerbaijan=Azerbaijani/Azeri; Bahamas=Bahamian; Bahrain=Bahraini; Bangladesh=Bangladeshi;
Barbados=Barbadian; Belarus=Belarusian; Belgium=Belgian; Belize=Belizean; Benin=Beninese; Bhutan=Bhutanese;
Bolivia=Bolivian; Bosnia and Herzegovina/Bosnia=Bosnian; Botswana=; Brazil=Brazilian; Brunei=Bruneian;
Bulgaria=Bulgarian; Burkina Faso=Burkinabe; Burundi=Burundian; Cambodia=Cambodian; Cameroon=Cameroonian;
Canada=Canadian; Cape Verde/Cabo Verde=; Central African Republic=; Chad=Chadian; Chile=Chilean;
China/People's Republic of China=Chinese; Colombia=Colombian; Comoros=; Costa Rica=Costa Rican;
Croatia=Croatian; Cuba=Cuban; Cyprus=Cypriot; Czech Republic/Czechia=Czech;
Democratic Republic of the Congo/Democratic Republic of Congo/DR Congo/DRC=; Denmark=Danish; Djibouti=;
Dominica=; Dominican Republic=; East Timor/Timor-Leste=; Ecuador=Ecuadorian; Egypt=Egyptian;
El Salvador=Salvadoran; Equatorial Guinea=; Eritrea=Eritrean; Estonia=Estonian; Eswatini/Swaziland=;
Ethiopia=Ethiopian; Fiji=Fijian; Finland=Finnish; France=French; Gabon=Gabonese; Gambia=Gambian;
Germany=German; Ghana=Ghanaian; Greece=Greek; Grenada=; Guatemala=Guatemalan; Guinea=Guinean;
Guinea-Bissau=; Guyana=Guyanese; Haiti=Haitian; Honduras=Honduran; Hungary=Hungarian; Iceland=Icelandic;
India=Indian; Indonesia=Indonesian; Iran=Iranian; Iraq=Iraqi; Ireland/Republic of Ireland=Irish;
Israel=Israeli; Italy=Italian; Ivory Coast/Côte d'Ivoire=Ivorian; Jamaica=Jamaican; Japan=Japanese;
Jordan=Jordanian; Kazakhstan=Kazakh; Kenya=Kenyan; Kiribati=; Kuwait=Kuwaiti; Kyrgyzstan=Kyrgyz;
Laos=Laotian; Latvia=Latvian; Lebanon=Lebanese; Lesotho=; Liberia=Liberian; Libya=Libyan; Liechtenstein=;
Lithuania=Lithuanian; Luxembourg=; Madagascar=Malagasy; Malawi=Malawian; Malaysia=Malaysian;
Maldives=Maldivian; Mali=Malian; Malta=Maltese; Marshall Islands=; Mauritania=Mauritanian;
Mauritius=Mauritian; Mexico=Mexican; Micronesia=; Moldova=Moldovan; Monaco=; Mongolia=Mongolian;
Montenegro=Montenegrin; Morocco=Moroccan; Mozambique=Mozambican; Myanmar/Burma=Burmese; Namibia=Namibian;
Nauru=; Nepal=Nepalese/Nepali; Netherlands=Dutch; New Zealand=; Nicaragua=Nicaraguan; Niger=Nigerien;
Nigeria=Nigerian; North Korea=North Korean; North Macedonia=Macedonian; Norway=Norwegian; Oman=Omani;
Pakistan=Pakistani; Palau=; Panama=Panamanian; Papua New Guinea=; Paraguay=Paraguayan; Peru=Peruvian;
Philippines=Philippine/Filipino; Poland=Polish; Portugal=Portuguese; Qatar=Qatari; Republic of the Congo=;
Romania=Romanian; Russia/Russian Federation=Russian; Rwanda=Rwandan; Saint Kitts and Nevis=; Saint Lucia=;
Saint Vincent and the Grenadines=; Samoa=Samoan; San Marino=; São Tomé and Príncipe=;
Saudi Arabia=Saudi/Saudi Arabian; Senegal=Senegalese; Serbia=Serbian; Seychelles=; Sierra Leone=;
Singapore=Singaporean; Slovakia=Slovak/Slovakian; Slovenia=Slovenian; Solomon Islands=; Somalia=Somali;
South Africa=South African; South Korea=South Korean; South Sudan=South Sudanese; Spain=Spanish;
Sri Lanka=Sri Lankan; Sudan=Sudanese; Suriname=Surinamese; Sweden=Swedish; Switzerland=Swiss; Syria=Syrian;
Tajikistan=Tajik; Tanzania=Tanzanian; Thailand=Thai; Togo=Togolese; Tonga=Tongan; Trinidad and Tobago=;
Tunisia=Tunisian; Turkey/Türkiye=Turkish; Turkmenistan=Turkmen; Tuvalu=; Uganda=Ugandan; Ukraine=Ukrainian;
United Arab Emirates/UAE=Emirati; United Kingdom/UK/U.K./Britain/Great Britain=British;
United States/U.S./US/USA/U.S.A./United States of America=American; Uruguay=Uruguayan; Uzbekistan=Uzbek;
Vanuatu=; Vatican City=; Venezuela=Venezuelan; Vietnam=Vietnamese; Yemen=Yemeni; Zambia=Zambian;
Zimbabwe=Zimbabwean
"""
_REGIONS = """
Africa=; Antarctica=; Asia=; England=; Europe=; Georgia=; Hong Kong=; Kosovo=Kosovar; Latin America=;
Middle East=; North America=; Northern Ireland=; Palestine=Palestinian; Puerto Rico=Puerto Rican;
Scotland=Scottish; South America=; Taiwan=Taiwanese; Wales=Welsh
"""


def _parse_countries(listing: str) -> dict[str, tuple[list[str], list[str]]]:
    entries = (entry.strip().split("=") for entry in listing.split(";"))
    return {
        names.split("/")[0]: (names.split("/")[1:], demonyms.split("/") if demonyms else [])
        for names, demonyms in entries
    }


COUNTRIES = frozenset(_parse_countries(_COUNTRIES))
_COUNTRIES_AND_REGIONS = _parse_countries(_COUNTRIES) | _parse_countries(_REGIONS)

COUNTRY_BY_NAME = {
    name: country for country, (others, _) in _COUNTRIES_AND_REGIONS.items() for name in (country, *others)
}
"""Countries, and the regions that are spoken of as countries are, under each of their names."""

COUNTRY_BY_DEMONYM = {
    word: country for country, (_, demonyms) in _COUNTRIES_AND_REGIONS.items() for word in demonyms
}

OTHER_DEMONYMS = parse_word_set(
    "African Arab Arabic Asian Baptist Black Buddhist Catalan Catholic Christian Communist Congolese "
    "Conservative Democrat Democratic Dominican English European Georgian Hindi Hindu Hispanic Indigenous "
    "Islamic Islamist Jew Jewish Korean Kurd Kurdish Latin Latino Liberal Marxist Muslim Native Nazi "
    "Olympic Orthodox Protestant Republican Roman Shia Shiite Sikh Socialist Soviet Sunni Tamil Victorian"
)
"""Ethnic, religious and political adjectives, which are capitalized but are not entities."""

_CITIES_AND_STATES = """
Alabama, Alaska, Arizona, Arkansas, California, Colorado, Connecticut, Delaware, Florida, Hawaii, Idaho,
Illinois, Indiana, Iowa, Kansas, Kentucky, Louisiana, Maine, Maryland, Massachusetts, Michigan, Minnesota,
Mississippi, Missouri, Montana, Nebraska, Nevada, New Hampshire, New Jersey, New Mexico, New York,
North Carolina, North Dakota, Ohio, Oklahoma, Oregon, Pennsylvania, Rhode Island, South Carolina,
South Dakota, Tennessee, Texas, Utah, Vermont, Virginia, Washington, West Virginia, Wisconsin, Wyoming,
Amsterdam, Athens, Atlanta, Baghdad, Bangkok, Barcelona, Beijing, Berlin, Boston, Brussels, Cairo, Chicago,
Dallas, Delhi, Detroit, Dubai, Dublin, Houston, Istanbul, Jakarta, Jerusalem, Lagos, Las Vegas, London,
Los Angeles, Madrid, Manila, Melbourne, Miami, Moscow, Mumbai, Munich, New Orleans, New York City, Paris,
Philadelphia, Rome, San Diego, San Francisco, Seattle, Seoul, Shanghai, Sydney, Tehran, Tokyo, Toronto,
Vancouver, Vienna
"""

KNOWN_LOCATIONS = frozenset({*COUNTRY_BY_NAME, *(name.strip() for name in _CITIES_AND_STATES.split(","))})
