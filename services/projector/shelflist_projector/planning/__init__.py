"""From gap queries to orders."""
