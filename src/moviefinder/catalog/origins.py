"""Countries and languages under one spelling each."""

from typing import NamedTuple


class Origin(NamedTuple):
    country: str
    adjective: str
    language: str
    """The language of most of the country's films; empty where no one language is."""
    country_item: str
    """The country's Wikidata item."""


ORIGINS = tuple(
    Origin(*line.split("|"))
    for line in """United States|American|English|Q30
United Kingdom|British|English|Q145
Canada|Canadian|English|Q16
Australia|Australian|English|Q408
New Zealand|New Zealand|English|Q664
Ireland|Irish|English|Q27
South Africa|South African|English|Q258
India|Indian||Q668
France|French|French|Q142
Germany|German|German|Q183
Austria|Austrian|German|Q40
Italy|Italian|Italian|Q38
Spain|Spanish|Spanish|Q29
Mexico|Mexican|Spanish|Q96
Argentina|Argentine|Spanish|Q414
Brazil|Brazilian|Portuguese|Q155
Portugal|Portuguese|Portuguese|Q45
Japan|Japanese|Japanese|Q17
South Korea|Korean|Korean|Q884
China|Chinese|Chinese|Q148
Hong Kong|Hong Kong|Chinese|Q8646
Taiwan|Taiwanese|Chinese|Q865
Thailand|Thai|Thai|Q869
Philippines|Filipino|Filipino|Q928
Indonesia|Indonesian|Indonesian|Q252
Russia|Russian|Russian|Q159
Soviet Union|Soviet|Russian|Q15180
Poland|Polish|Polish|Q36
Czech Republic|Czech|Czech|Q213
Hungary|Hungarian|Hungarian|Q28
Romania|Romanian|Romanian|Q218
Sweden|Swedish|Swedish|Q34
Denmark|Danish|Danish|Q35
Norway|Norwegian|Norwegian|Q20
Finland|Finnish|Finnish|Q33
Iceland|Icelandic|Icelandic|Q189
Netherlands|Dutch|Dutch|Q55
Belgium|Belgian||Q31
Switzerland|Swiss||Q39
Greece|Greek|Greek|Q41
Turkey|Turkish|Turkish|Q43
Iran|Iranian|Persian|Q794
Israel|Israeli|Hebrew|Q801
Egypt|Egyptian|Arabic|Q79""".splitlines()
)
COUNTRY_ITEMS = {origin.country_item: origin.country for origin in ORIGINS} | {
    "Q713750": "Germany",
    "Q29999": "Netherlands",
    "Q33946": "Czech Republic",
}
LANGUAGE_ITEMS = {
    item: language
    for language, items in (
        pair.split(":")
        for pair in (
            "English:Q1860,Q7976,Q7979 French:Q150 German:Q188 Italian:Q652 Spanish:Q1321 "
            "Portuguese:Q5146 Japanese:Q5287 Korean:Q9176 Chinese:Q7850,Q9186,Q9192,Q727694 "
            "Russian:Q7737 Hindi:Q1568 Tamil:Q5885 Telugu:Q8097 Malayalam:Q36236 Kannada:Q33673 "
            "Bengali:Q9610 Swedish:Q9027 Danish:Q9035 Norwegian:Q9043 Finnish:Q1412 Dutch:Q7411 "
            "Polish:Q809 Czech:Q9056 Hungarian:Q9067 Romanian:Q7913 Greek:Q9129 Turkish:Q256 "
            "Persian:Q9168 Hebrew:Q9288 Arabic:Q13955 Thai:Q9217"
        ).split()
    )
    for item in items.split(",")
}
_SPELLINGS = {
    "United States of America": "United States",
    "England": "United Kingdom",
    "Scotland": "United Kingdom",
    "Wales": "United Kingdom",
    "West Germany": "Germany",
    "German Democratic Republic": "Germany",
    "Weimar Republic": "Germany",
    "Czechoslovakia": "Czech Republic",
    "Korea": "South Korea",
    "American English": "English",
    "Mandarin": "Chinese",
    "Standard Mandarin": "Chinese",
    "Mandarin Chinese": "Chinese",
    "Cantonese": "Chinese",
    "Standard Cantonese": "Chinese",
    "Tagalog": "Filipino",
    "Silent film": "Silent",
}


def standard_name(name: str) -> str:
    """The catalogue's spelling of a country or a language."""
    name = name.removesuffix(" Language").removesuffix(" language").strip()
    return _SPELLINGS.get(name, name)
