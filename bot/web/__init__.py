"""The HTTP side: the webhook, the runner API, health, metrics and pages."""
