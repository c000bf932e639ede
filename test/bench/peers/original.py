"""The original design: an asyncio queue, 300 consumers, HEAD then GET, and resident converters for Markdown and SimHash.

Arguments: a list, the name server, and the certificate authority.
"""

import asyncio
import json
import os
import signal
import socket
import ssl
import sys
from concurrent.futures import ProcessPoolExecutor

import aiohttp
import html_to_markdown
import numpy
import pycares

CONSUMERS = 300


class Resolver(aiohttp.abc.AbstractResolver):
    """c-ares, as in aiohttp's own AsyncResolver, for a name server on any port."""

    def __init__(self, name_server):
        host, port = name_server.split(":")
        self.channel = pycares.Channel(servers=[host], udp_port=int(port))

    async def resolve(self, host, port=0, family=socket.AF_INET):
        loop = asyncio.get_running_loop()
        answered = loop.create_future()
        reply = lambda result, _: loop.call_soon_threadsafe(answered.set_result, result)
        self.channel.query(host, pycares.QUERY_TYPE_A, callback=reply)
        if not (result := await answered):
            raise OSError(None, "no such host")
        address = result.answer[0].data.addr
        return [dict(hostname=host, host=address, port=port, family=socket.AF_INET, proto=0, flags=0)]

    async def close(self):
        pass


def convert(html):
    try:
        markdown = html_to_markdown.convert(html.decode(errors="replace"))[:2000]
    except (RuntimeError, ValueError):
        # The converter refuses a few real pages.
        return None
    hashes = numpy.array([hash(word) for word in markdown.lower().split()], dtype=numpy.int64)
    bits = numpy.unpackbits(hashes.view(numpy.uint8)).reshape(-1, 64)
    return markdown, numpy.packbits(2 * bits.sum(axis=0) > len(bits)).tobytes()


async def visit(session, converters, url):
    try:
        async with session.head(url, allow_redirects=True) as head:
            if head.status != 200:
                return "gone"
            if head.content_type != "text/html":
                return "pdf"
            # Such a page is dropped unread.
            if "x-frame-options" in head.headers:
                return "pages"
        async with session.get(url) as response:
            html = await response.read()
    except aiohttp.ClientConnectorDNSError:
        return "dead"
    except TimeoutError:
        return "hang"
    await asyncio.get_running_loop().run_in_executor(converters, convert, html)
    return "pages"


async def crawl(path, name_server, authority, converters):
    counts = dict.fromkeys(["dead", "gone", "pdf", "hang", "pages"], 0)
    queue = asyncio.Queue(maxsize=10 * CONSUMERS)
    tls = ssl.create_default_context(cafile=authority)
    tls.verify_flags &= ~ssl.VERIFY_X509_STRICT
    connector = aiohttp.TCPConnector(
        limit=CONSUMERS,
        limit_per_host=4,
        keepalive_timeout=1,
        resolver=Resolver(name_server),
        ssl=tls,
    )
    async with aiohttp.ClientSession(connector=connector, timeout=aiohttp.ClientTimeout(total=10)) as session:

        async def consume():
            while url := await queue.get():
                outcome = await visit(session, converters, url)
                counts[outcome] += 1

        async with asyncio.TaskGroup() as consumers:
            for _ in range(CONSUMERS):
                consumers.create_task(consume())
            with open(path) as urls:
                for url in [*urls.read().split(), *[None] * CONSUMERS]:
                    await queue.put(url)
    return counts


if __name__ == "__main__":
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR2, signal.SIGTERM])
    with ProcessPoolExecutor() as pool:
        list(pool.map(convert, [b"<p>Ready</p>"] * os.cpu_count()))
        print("ready", file=sys.stderr, flush=True)
        signal.sigwait([signal.SIGUSR2])
        print("counts", json.dumps(asyncio.run(crawl(*sys.argv[1:], pool))), file=sys.stderr, flush=True)
        signal.sigwait([signal.SIGTERM])
