"""Long polls and streams. A waiting request holds no thread, no transaction and no database connection."""
