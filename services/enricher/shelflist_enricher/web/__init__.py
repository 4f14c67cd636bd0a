"""The one way out to the network: paced, bounded, and closed to private hosts."""
