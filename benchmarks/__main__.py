"""Usage: scripts/benchmark [NAME] ARGUMENTS. Each benchmark takes --help."""

import importlib
import os
import sys

NAMES = {
    "search": "quality, latency and memory beside the peers (the default)",
    "guesses": "the search with a strong model's guesses",
    "speed": "latency and memory against the fixed references",
    "dialogue": "simulated conversations",
    "conversations": "whole scripted conversations",
    "messages": "the reader on real messages, and the test of whether text describes a film",
    "answers": "keyless answers to questions about plots",
    "scale": "ten times the catalogue, and HNSW's recall",
    "cross-encoder": "what a trained cross-encoder adds",
    "with-model": "the configured language model beside the keyless finder",
    "calls": "model calls and tokens in each turn",
    "titles": "title matching",
    "imports": "very large exports, and ZIPs that swell",
    "recommend": "recommendations",
    "tones": "the estimates of tones, and the films in lists for young children",
    "facts": "the catalogue's facts against a source left out",
    "load": "the server under load",
    "faults": "kills and outages",
}

if __name__ == "__main__":
    arguments = sys.argv[1:]
    if not arguments or arguments[0] in ("-h", "--help"):
        print(__doc__, *(f"  {name:<14} {about}" for name, about in NAMES.items()), sep="\n")
        sys.exit(0)
    name = arguments.pop(0) if arguments[0] in NAMES else "search"
    os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")
    importlib.import_module(f"benchmarks.{name.replace('-', '_')}").main(arguments)
