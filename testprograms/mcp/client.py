"""Drives `tui-test mcp` with the official Python client: client.py stdio|http CALLS.json"""

import asyncio
import json
import os
import subprocess
import sys
from contextlib import AsyncExitStack
from pathlib import Path

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client


async def print_progress(_progress: float, _total: float | None, message: str | None) -> None:
    print("progress:", message)


async def main(transport: str, calls: str) -> None:
    async with AsyncExitStack() as stack:
        if transport == "stdio":
            server = StdioServerParameters(command="tui-test", args=["mcp"], env=dict(os.environ))
        else:
            command = ["tui-test", "mcp", "--http", "--port", "0", "--json"]
            child = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE))
            stack.callback(child.terminate)
            address = json.loads(child.stdout.readline())
            http = httpx2.AsyncClient(headers={"Authorization": "Bearer " + address["token"]}, timeout=60, trust_env=False)
            server = streamable_http_client(address["url"], http_client=await stack.enter_async_context(http))
        client = await stack.enter_async_context(Client(server))
        print("tools:", *(tool.name for tool in (await client.list_tools()).tools))
        for name, arguments in json.loads(Path(calls).read_text()):
            result = await client.call_tool(name, arguments, progress_callback=print_progress)
            structured = {key: value for key, value in (result.structured_content or {}).items() if key != "text"}
            print("failed" if result.is_error else "ok", json.dumps(structured, separators=(",", ":")))
            for part in result.content:
                print(part.text if part.type == "text" else part.mime_type)
        print("resource:", (await client.read_resource("tui://default/screen")).contents[0].text)


asyncio.run(main(*sys.argv[1:]))
