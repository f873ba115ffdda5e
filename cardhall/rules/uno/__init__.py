"""UNO Flip and UNO Power Grab, over one core that never asks which of them it is playing."""
