// Serves automations until it is killed at the named point.
import fs from 'node:fs/promises';
import { flushCompileCache, syncBuiltinESMExports } from 'node:module';
import { Runtime } from '../../../src-main/api/runtime.ts';

function die() {
  // Spares the next one most of its start.
  flushCompileCache();
  process.kill(process.pid, 'SIGKILL');
}

const runtime = await Runtime.open({ origin: 'cli' });
const runs = await runtime.runs();
const { link } = fs;
const points = {
  'before the run is on record': () => (runs.launch = die),
  'in the middle of the run': () => runs.on('draft', die),
  'before the result is in place': () => (fs.link = die),
  'once the result is in place': () => (fs.link = (from, to) => link(from, to).then(die)),
};
points[process.argv[2]]();
syncBuiltinESMExports();
await runtime.serveAutomations({ settleMs: 25 });
