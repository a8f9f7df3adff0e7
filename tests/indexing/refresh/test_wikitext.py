import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from moviefinder.indexing.refresh.wikitext import read_article

ARTICLE = """{{Short description|2024 film by Ada Vale}}
{{Infobox film
| name = Salt Hours
| director = [[Ada Vale]]<br />Bo Lind, Jr. (uncredited)
| starring = {{Plainlist|
* [[Cy Moor (actor)|Cy Moor]]
* Di Reed<ref>{{cite web|title=Cast}}</ref>
}}
| runtime = 97 minutes
}}

'''''Salt Hours''''' ({{langx|fr|Heures de sel}}) is a 2024 [[horror film]]<ref name="a" />
directed by [[Ada Vale]].{{efn|A note.}}

It was shot in a lighthouse.

== Plot ==
<!-- Keep this short.
== Not a heading ==
-->
{{Long plot|date=May 2025}}
[[File:Still.jpg|thumb|The [[lighthouse]] at dusk]]
A keeper&nbsp;hears ''bells'' {{convert|40|m|ft}} under the [[sea]]s.<ref>A source.</ref>

=== Part one ===
She dives to the {{SS|Marta}}{{'s}} wreck{{snd}}alone.
{| class="wikitable"
| Table text
|}
==== Night ====
* The ''Marta''{{'}}s crew {{lang|fr|chante}} for {{US$|5}}.

== Cast ==
* Cy Moor as the keeper

[[Category:2024 films]]
"""


def test_the_plot_takes_in_its_sub_sections_and_no_markup():
    assert read_article(ARTICLE).plot.splitlines() == [
        "A keeper hears bells 40 m under the seas.",
        "She dives to the SS Marta's wreck - alone.",
        "The Marta's crew chante for $5.",
    ]


def test_the_lead_and_the_infobox():
    article = read_article(ARTICLE)
    assert article.lead == "Salt Hours is a 2024 horror film directed by Ada Vale."
    assert article.directors == ("Ada Vale", "Bo Lind, Jr.")
    assert article.cast == ("Cy Moor", "Di Reed")
    assert article.has_film_infobox


@pytest.mark.parametrize(
    ("text", "plot"),
    [
        ("==Synopsis==\nA.", "A."),
        ("== {{anchor|x}}Plot summary<ref>b</ref> == <!-- c -->\nA.", "A."),
        ("==Premise==\nB.\n==Plot==\nA.", "A."),
        ("==Plot==\n{{Empty section}}\n==Premise==\nA.", "A."),
        ("==The film==\n===Plot===\nA.\n===Cast===\nB.", "A."),
        ("==Plot==\nA ''slip.<ref>B.</ref>\n[[Category:C]]", "A slip."),
        ("==Reception==\n===Overview===\nB.", ""),
        ("No sections.", ""),
    ],
)
def test_which_section_is_the_plot(text, plot):
    assert read_article(text).plot == plot


@given(st.lists(st.sampled_from([*"{}[]|=\n'<>*&;a \x1b", "{{", "}}", "{{ubl|", "<ref>", "&#0;"])))
def test_broken_markup_gives_printable_text(pieces):
    text = "".join(pieces)
    article = read_article(f"{text}\n==Plot==\n{text}")
    assert (article.lead + article.plot).replace("\n", "").isprintable()


def test_a_recorded_article_comes_out_clean(real_data):
    reply = json.loads((real_data / "responses/wikimedia/revisions_redirects.json").read_bytes())
    [page] = reply["query"]["pages"].values()
    article = read_article(page["revisions"][0]["*"].replace("==History==", "==Plot=="))
    assert article.lead.startswith("Kharkiv") and len(article.plot) > 5000
    assert not any(mark in article.lead + article.plot for mark in ("{{", "[[", "<ref", "''", "=="))
