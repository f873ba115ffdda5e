"""What runs Cardhall's processes: the supervisor, the gateway, the broker, health, metrics, logs and backups."""
