"""Live facts about films, from TMDB or Wikidata."""
