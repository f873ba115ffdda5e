"""What the Django apps share: errors, limits, JSON in and out, and waiting. It knows no player and no match."""
