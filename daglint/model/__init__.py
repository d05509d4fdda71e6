"""Plain data shared by every other package."""
