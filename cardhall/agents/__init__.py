"""Playing by text, for language-model agents: `cardhall mcp`."""
