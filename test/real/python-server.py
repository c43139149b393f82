"""A small stdio server that runs on either major version of the Python SDK."""

from importlib.metadata import version

if version("mcp").startswith("1."):
    from mcp.server.fastmcp import FastMCP as Server
else:
    from mcp.server.mcpserver import MCPServer as Server

server = Server("words")


@server.tool()
def shout(text: str, times: int | None = None) -> str:
    """Repeat a text in capitals, after the SDK's major version."""
    return version("mcp")[0] + " " + text.upper() * (times or 1)


server.run()
