"""The bisection search. It measures nothing itself, and knows points only by their position."""
