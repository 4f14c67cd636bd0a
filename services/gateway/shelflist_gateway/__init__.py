"""The way in for players and people: GraphQL, files, webhooks and web pages."""
