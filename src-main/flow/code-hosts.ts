import type { CodeConfig, Value, Variables } from './format.ts';

// The programs that call a Code node's `main`, and what passes to and from them. Start Python or Node (20 or later)
// with `hostArguments`, write `requestFor` to its standard input, and gather what comes out of REPLY_DESCRIPTOR, which
// whatever the code prints cannot reach. Nothing is written to disk.

export const REPLY_DESCRIPTOR = 3;
export const LONGEST_REPLY = 32_000_000;

export type CodeReply = { value: Value } | { error: string; errorType: string };

/** The name under which Python's `main` takes an input: `arg-1` is `arg_1`. */
export const pythonName = (name: string): string => name.replace(/\W/gu, '_').replace(/^\d/, '_$&');

const PYTHON_HOST = String.raw`
import sys
# Or a file in the working folder could stand in for a module.
sys.path[:] = [folder for folder in sys.path if folder]
import json, os

def plain(value):
    kind = type(value)
    if kind.__module__ == 'numpy':
        return value.tolist()
    if kind.__module__ == 'decimal':
        return float(value)
    if hasattr(value, 'isoformat'):
        return value.isoformat()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    raise TypeError('main returned a %s. It may return only text, numbers, lists and dicts.' % kind.__name__)

def call(request):
    if request.get('folder'):
        sys.path.append(request['folder'])
    step = sys.modules['step'] = type(sys)('step')
    exec(compile(request['code'], '<code>', 'exec'), step.__dict__)
    main = getattr(step, 'main', None)
    if not callable(main):
        raise NameError('The code has no function named main.')
    inner = main
    while hasattr(inner, '__wrapped__'):
        inner = inner.__wrapped__
    code, params = getattr(inner, '__code__', None), request['params']
    if code and code.co_varnames[:code.co_argcount] == ('params',):
        value = main(params)
    else:
        value = main(**{request['names'][name]: given for name, given in params.items()})
    if hasattr(value, '__await__'):
        import asyncio
        value = asyncio.run(value)
    if not isinstance(value, dict):
        raise TypeError('main must return a dict of names and values, not %s.' % type(value).__name__)
    return json.dumps({'value': value}, default=plain, allow_nan=False, ensure_ascii=False)

def serve():
    request = json.loads(sys.stdin.buffer.read())
    status = 0
    try:
        reply = call(request)
    except BaseException as error:
        import linecache, traceback
        linecache.cache['<code>'] = (0, None, request['code'].splitlines(True), '<code>')
        frames = error.__traceback__
        while frames and frames.tb_frame.f_code.co_filename != '<code>':
            frames = frames.tb_next
        traceback.print_exception(type(error), error, frames)
        kind = type(error).__name__
        reply, status = json.dumps({'error': str(error) or kind, 'errorType': kind}), 1
    with open(${REPLY_DESCRIPTOR}, 'wb') as channel:
        channel.write(reply.encode('utf-8', 'replace') + b'\n')
    # Closes the files that the code left open, which leaving without waiting for its threads would not.
    import atexit, gc
    atexit._run_exitfuncs()
    getattr(sys.modules.get('step'), '__dict__', {}).clear()
    gc.collect()
    sys.__stdout__.flush()
    sys.__stderr__.flush()
    os._exit(status)

serve()
`;

// Node 20 cannot strip types, so whoever runs there strips them first and asks for `javascript`.
const NODE_HOST = String.raw`
const modules = await import('node:module');
const { Socket } = await import('node:net');
const { join } = await import('node:path');
const { pathToFileURL } = await import('node:url');

let finishing = false;
function finish(reply) {
  if (finishing) return;
  const text = JSON.stringify(reply, (key, value) => {
    if (value instanceof Map || value instanceof Set || (typeof value === 'number' && !Number.isFinite(value))) {
      const given = typeof value === 'number' ? value : 'a ' + value.constructor.name;
      throw new TypeError('main returned ' + given + ' for "' + key + '". It may return only text, numbers, arrays and plain objects.');
    }
    return value;
  });
  finishing = true;
  const sent = [[new Socket({ fd: ${REPLY_DESCRIPTOR}, readable: false }), text + '\n'], [process.stdout, ''], [process.stderr, '']];
  Promise.all(sent.map(([stream, last]) => new Promise((resolve) => stream.write(last, resolve))))
    .then(() => process.exit('error' in reply ? 1 : 0));
}
function fail(thrown) {
  if (finishing) return;
  const error = thrown instanceof Error ? thrown : new Error(String(thrown));
  const brief = (text) => String(text).replace(/data:text\/javascript;base64,[\w+/=]*/g, 'code');
  console.error(brief(error.stack).split('\n').filter((line) => !/^ +at .*(node:internal|\[eval)/.test(line)).join('\n'));
  finish({ error: brief(error.message) || error.name, errorType: String(error.name) });
}
process.on('uncaughtException', fail);
process.on('beforeExit', () => fail(new Error('main is waiting for something that can never happen.')));

async function call() {
  const chunks = [];
  for await (const chunk of process.stdin) chunks.push(chunk);
  const { language, code, params, folder } = JSON.parse(Buffer.concat(chunks).toString());
  const parentURL = pathToFileURL(join(folder ?? process.cwd(), 'code.js')).href;
  globalThis.require = modules.createRequire(parentURL);
  globalThis.module = { exports: (globalThis.exports = {}) };
  // A module without a file has no folder from which to look for packages.
  const from = '(context.parentURL?.startsWith("data:") ? { ...context, parentURL: ' + JSON.stringify(parentURL) + ' } : context)';
  const hook = 'export const resolve = (specifier, context, next) => next(specifier, ' + from + ');';
  const asModule = (source) => 'data:text/javascript;base64,' + Buffer.from(source).toString('base64');
  if (modules.registerHooks) modules.registerHooks({ resolve: (await import(asModule(hook))).resolve });
  else if (/\bimport\b/.test(code)) modules.register?.(asModule(hook));

  const source = language === 'typescript' ? modules.stripTypeScriptTypes(code) : code;
  const step = await import(asModule(source + '\n;export const __main = typeof main === "function" ? main : undefined;'));
  const main = step.__main ?? step.main ?? globalThis.module.exports.main;
  if (typeof main !== 'function') throw new ReferenceError('The code has no function named main.');
  const value = await main(params);
  if (typeof value !== 'object' || value === null || Array.isArray(value))
    throw new TypeError('main must return an object of names and values.');
  finish({ value });
}
call().catch(fail);
`;

export const isPython = ({ language = 'python' }: Pick<CodeConfig, 'language'>): boolean => language === 'python';

export const hostArguments = (config: Pick<CodeConfig, 'language'>): string[] =>
  isPython(config) ? ['-c', PYTHON_HOST] : ['--input-type=module', '-e', NODE_HOST];

/** The code may import from `folder`, which is the flow's own. */
export function requestFor(
  { language, code }: Pick<CodeConfig, 'language' | 'code'>,
  params: Variables,
  folder?: string,
): string {
  const names = Object.fromEntries(Object.keys(params).map((name) => [name, pythonName(name)]));
  return JSON.stringify({ language, code, params, names, folder });
}

/** Undefined where the host ended before it had replied. The code could have written this, so it is checked. */
export function readReply(text: string): CodeReply | undefined {
  if (text.length > LONGEST_REPLY)
    return {
      error: 'The result is larger than 32 MB. Save it in a file, and return its path.',
      errorType: 'ValueError',
    };
  try {
    const { value, error, errorType } = JSON.parse(text) as Variables;
    if (typeof error === 'string' && typeof errorType === 'string') return { error, errorType };
    return value === undefined ? undefined : { value };
  } catch {
    return undefined;
  }
}
