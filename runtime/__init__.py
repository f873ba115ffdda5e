"""What runs Cardhall's processes: the launcher, web and worker processes, health, metrics, logs and backups."""
