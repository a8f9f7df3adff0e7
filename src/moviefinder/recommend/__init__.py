"""What to watch next: candidates from ratings, credits and plots, blended and explained."""
