"""An example of a team's own rules."""
