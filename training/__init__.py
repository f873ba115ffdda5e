"""Makes the weights of `house:master` by self-play: `python -m training GAME`."""
