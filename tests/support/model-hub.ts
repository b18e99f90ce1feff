import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createReadStream, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { OFFERS } from '../../src-main/models/embedded/offers.ts';

/**
 * A hub on loopback that serves one file as every model on offer. `lfs` is what it lists, and `stopAt` makes it go
 * silent after that many bytes.
 */
export async function startModelHub(file) {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(file)) hash.update(chunk);
  const hub = { lfs: { oid: hash.digest('hex'), size: statSync(file).size }, starts: [], stopAt: undefined };
  const server = createServer(({ url, headers }, response) => {
    const listed = OFFERS.find(({ repository }) => url === `/api/models/${repository}/tree/main`);
    if (listed) return response.end(JSON.stringify([{ path: 'README.md' }, { path: listed.file, lfs: hub.lfs }]));
    if (OFFERS.some(({ repository, file }) => url === `/${repository}/resolve/main/${file}`)) {
      return response.writeHead(302, { location: '/cdn' }).end();
    }
    if (url !== '/cdn') return response.writeHead(404).end();
    const start = Number(/\d+/.exec(headers.range ?? '')?.[0] ?? 0);
    hub.starts.push(start);
    response.statusCode = start > 0 ? 206 : 200;
    createReadStream(file, { start, end: hub.stopAt && hub.stopAt - 1 }).pipe(response, { end: !hub.stopAt });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => server.close().closeAllConnections();
  return Object.assign(hub, { url: `http://127.0.0.1:${server.address().port}`, close });
}
