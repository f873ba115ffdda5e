"""Pages for starting, playing, watching and replaying matches."""
