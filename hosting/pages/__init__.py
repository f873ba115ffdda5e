"""The editor, uploads and versions on a bot's page."""
