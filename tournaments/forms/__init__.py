"""The site's forms for tournaments and schedules. The API's inputs and the services validate their values."""
