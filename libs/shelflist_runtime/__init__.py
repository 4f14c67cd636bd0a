"""Settings, logs, traces, and how a service starts and stops."""
