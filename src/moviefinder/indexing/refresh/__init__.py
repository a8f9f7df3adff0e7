"""New and changed films, straight from Wikidata and Wikipedia."""
