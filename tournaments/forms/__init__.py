"""Form fields that the site and the admin share. The API's inputs and the services validate their values."""
