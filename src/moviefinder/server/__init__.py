"""The web page, the REST API and the MCP server: thin front ends on the facade."""
