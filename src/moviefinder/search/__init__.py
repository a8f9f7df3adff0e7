"""From a description to ranked films: text analysis, encoders, stores and the ranker."""
